//===- BlockPrints.h - Take a function's fingerprint ----------------------===//

#ifndef XPGO_BLOCKPRINTS_H
#define XPGO_BLOCKPRINTS_H

#include "FunctionFlow.h"
#include "Profile/Fingerprint.h"

namespace xpgo {

Fingerprint takeFingerprint(const FunctionFlow &Flow);

} // namespace xpgo

#endif
