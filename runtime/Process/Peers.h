//===- Peers.h - Join and leave the other runtimes of the process ---------===//
//
// A new runtime finds another through an ELF note, which needs no exported
// symbol.
//
// A library's destructor cannot tell dlclose from exit, when other threads and
// destructors still count. So it frees nothing. The next library to be loaded
// does, once it sees that the other is gone.
//
//===----------------------------------------------------------------------===//

#ifndef XPGO_RUNTIME_PROCESS_PEERS_H
#define XPGO_RUNTIME_PROCESS_PEERS_H

#include "Binary.h"

namespace xpgo::runtime {

// These two take the loader's lock, so they need a SignalGuard but not the
// process's lock.

/// Null if there is no memory.
Process *findOrMakeProcess(const LoadedBinary &Own);
void destroyUnloaded(Process &Shared);

// These two need the process's lock.

void joinPeers(Binary &Own);
void leavePeers(Binary &Own);

} // namespace xpgo::runtime

#endif
