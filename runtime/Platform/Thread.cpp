//===- Thread.cpp - Tell threads apart, wait, and see them end ------------===//

#include "Thread.h"
#include "File.h"
#include "SystemCall.h"

namespace xpgo::runtime {

#ifdef SYS_futex
using TimeWord = decltype(fillRegister(0));
#else
using TimeWord = int64_t;
static constexpr long SYS_futex = SYS_futex_time64;
#endif

/// The futex operations that are private to a process.
enum : uint8_t { Wait = 128, Wake = 129, CompareAndRequeue = 132 };

int processId() { return systemCall(SYS_getpid); }

int threadId() { return systemCall(SYS_gettid); }

bool isOnlyThread() {
  // A folder has two links, and one for each folder in it.
  return FileStatus::of("/proc/self/task").NumLinks == 3;
}

void sleepFor(long Microseconds) {
  uint32_t Never = 0;
  TimeWord Time[] = {0, Microseconds * 1000};
  systemCall(SYS_futex, &Never, Wait, 0, Time);
}

static constexpr uint32_t MayHaveWaiters = 1U << 31;

void Lock::acquire() {
  for (uint32_t Wanted = threadId();; Wanted |= MayHaveWaiters) {
    uint32_t Seen = 0;
    if (__atomic_compare_exchange_n(&State, &Seen, Wanted, /*weak=*/false,
                                    __ATOMIC_ACQUIRE, __ATOMIC_RELAXED))
      return;
    if (__sync_bool_compare_and_swap(&State, Seen, Seen | MayHaveWaiters))
      systemCall(SYS_futex, &State, Wait, int(Seen | MayHaveWaiters), 0);
  }
}

void Lock::release() {
  if (__atomic_exchange_n(&State, 0, __ATOMIC_RELEASE) & MayHaveWaiters)
    systemCall(SYS_futex, &State, Wake, 1);
}

int Lock::holder() const {
  return __atomic_load_n(&State, __ATOMIC_RELAXED) & ~MayHaveWaiters;
}

/// The kernel compares, since the memory may be gone. errno is EFAULT if it is.
static bool holds(uintptr_t Address, int Value) {
  return systemCall(SYS_futex, Address, CompareAndRequeue, 0, 0, Address,
                    Value) == 0;
}

void ThreadWatch::learn() {
  // In a container the first thread's ID is 1, like other words near it.
  int Own = IdOffset ? 0 : threadId();
  if (!Own || Own == processId())
    return;
  constexpr size_t Reach = 1024;
  for (size_t Offset = 0; Offset < Reach && !IdOffset; Offset += sizeof(long))
    if (holds(threadDescriptor() + Offset, Own))
      IdOffset = Offset;
}

bool ThreadWatch::hasEnded(uintptr_t Descriptor) const {
  constexpr int Exited = 0, Joined = -1;
  return IdOffset && (holds(Descriptor + IdOffset, Exited) || errno == EFAULT ||
                      holds(Descriptor + IdOffset, Joined));
}

} // namespace xpgo::runtime
