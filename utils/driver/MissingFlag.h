//===- MissingFlag.h - Explain a link that lacks the profile flag ---------===//

#ifndef XPGO_UTILS_MISSINGFLAG_H
#define XPGO_UTILS_MISSINGFLAG_H

#include "Invocation.h"

namespace xpgo {

/// Fails, and names the flag, if an input of the link needs a runtime that the
/// command does not ask for. It reads every input, so it is for failed links.
llvm::Error checkForMissingFlag(const Invocation &Asked);

} // namespace xpgo

#endif
