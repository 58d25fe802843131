//===- Fork.h - Start over in the child of a fork -------------------------===//
//
// Nothing runs in the parent: a lock held across a fork would deadlock with
// other handlers that wait for threads. Some of those run first in the child,
// and may start threads. So the child takes two steps, each made by whoever
// first needs the process's lock.
//
//===----------------------------------------------------------------------===//

#ifndef XPGO_RUNTIME_PROCESS_FORK_H
#define XPGO_RUNTIME_PROCESS_FORK_H

#include "Process.h"

namespace xpgo::runtime {

/// Any thread frees the lock, and leaves the counts so far to the parent.
void restartAfterFork(Process &Shared);
/// The thread that forked gets a free shard at the address of its old one, so
/// that its live frames follow. It must hold the lock.
void resumeAfterFork(Process &Shared);

/// Has libc call the two in each child, until this binary stops that.
void watchForForks(Process &Shared);
/// Adds a fork handler, which lasts as long as that watch.
void runInChildren(void (*InChild)());
void stopWatchingForForks();

} // namespace xpgo::runtime

#endif
