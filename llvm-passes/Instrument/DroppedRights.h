//===- DroppedRights.h - Warn the runtime before a server drops rights ----===//

#ifndef XPGO_INSTRUMENT_DROPPEDRIGHTS_H
#define XPGO_INSTRUMENT_DROPPEDRIGHTS_H

#include "Instrument/RuntimeInterface.h"

namespace xpgo {

/// After setuid or chroot, the runtime may be unable to open the profile for a
/// new thread or child. So it is told before each such call, and only then
/// keeps a descriptor, which other programs never have to see.
void announceDroppedRights(llvm::Module &M, const RuntimeInterface &Runtime);

} // namespace xpgo

#endif
