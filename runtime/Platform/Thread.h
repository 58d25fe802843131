//===- Thread.h - Tell threads apart, wait, and see them end --------------===//

#ifndef XPGO_RUNTIME_PLATFORM_THREAD_H
#define XPGO_RUNTIME_PLATFORM_THREAD_H

#include "Bytes.h"
#include <pthread.h>

namespace xpgo::runtime {

/// The address of libc's record of the calling thread. A later thread may get
/// the same one.
inline uintptr_t threadDescriptor() {
  return __builtin_bit_cast(uintptr_t, pthread_self());
}

// The rest need a SignalGuard.

int processId();
int threadId();
/// False too if it cannot be known.
bool isOnlyThread();
void sleepFor(long Microseconds);

class Lock {
public:
  void acquire();
  void release();
  /// The ID of the thread that has it, or 0.
  int holder() const;

private:
  uint32_t State = 0;
};

/// Tells whether a descriptor has a live thread, by the thread's ID inside it,
/// which is wiped when the thread ends. So the runtime need not run then: a
/// key's destructor could be unloaded with its library, and other destructors
/// could count after it.
class ThreadWatch {
public:
  /// Finds the ID's place, from the calling thread's descriptor.
  void learn();
  /// False until learn() has succeeded.
  bool hasEnded(uintptr_t Descriptor) const;

private:
  size_t IdOffset = 0;
};

} // namespace xpgo::runtime

#endif
