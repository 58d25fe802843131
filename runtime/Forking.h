//===- Forking.h - Tell whether this memory has been forked ---------------===//

#ifndef XPGO_RUNTIME_FORKING_H
#define XPGO_RUNTIME_FORKING_H

#include "System.h"

namespace xpgo::runtime {

/// The last process to reach each step of starting over. Linux gives a child
/// zeros here, unless it shares its parent's memory, as after vfork. Old
/// kernels and qemu do not, and then only a change of ID shows that there was a
/// fork.
struct ForkSteps {
  /// Null if there is no memory.
  static ForkSteps *create();

  pid_t Claimed;
  pid_t Restarted;
  pid_t Resumed;  ///< The thread that forked has its shard back.
  bool IsUnwiped; ///< False from the wiping until the restart.
};

} // namespace xpgo::runtime

#endif
