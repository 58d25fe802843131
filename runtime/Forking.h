//===- Forking.h - A fork, from its first handler to its last -------------===//

#ifndef XPGO_RUNTIME_FORKING_H
#define XPGO_RUNTIME_FORKING_H

#include "System.h"

namespace xpgo::runtime {

struct PendingFork {
  /// How many pauses, of about 0.1 ms, a thread waits for a fork. Short is for
  /// work on its own shard. A child could not mend work on the others'.
  enum Patience : uint16_t { Short = 100, Long = 20'000 };

  bool exists() const { return __atomic_load_n(&Count, __ATOMIC_ACQUIRE) != 0; }
  /// Whether the caller, after so many \p Pauses, should go on waiting.
  bool holdsUp(Patience Limit, unsigned Pauses);
  bool isInChild() const;

  uint32_t Count = 0;
  pthread_t Thread = {};
  pid_t Process = 0;
  bool IsOverdue =
      false; ///< One thread's wait was in vain, so others' will be.
  bool IsRestarted = false;
};

} // namespace xpgo::runtime

#endif
