//===- Updates.h - Updates that are half made -----------------------------===//

#ifndef XPGO_RUNTIME_UPDATES_H
#define XPGO_RUNTIME_UPDATES_H

#include "Shard.h"

namespace xpgo::runtime {

/// Whether a thread's update is one instruction, which neither a signal nor a
/// change of mapping can split.
#if defined(__x86_64__) || defined(__i386__)
constexpr bool UpdatesInOneStep = true;
#else
constexpr bool UpdatesInOneStep = false;
#endif

/// If the caller is in a signal handler that stopped an update of \p Changing,
/// that update will start again. It must be called Undisturbed.
void restartUpdates(const Shard &Changing);
/// The same for a count, whose low half would go back to before the carry.
void restartUpdates(const uint64_t &Carried);

} // namespace xpgo::runtime

#endif
