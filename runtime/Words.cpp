//===- Words.cpp - Change both halves of a count at once ------------------===//

#include "Words.h"
#include "Updates.h"
#include <sys/syscall.h>
#include <unistd.h>

namespace xpgo::runtime {

#if __SIZEOF_POINTER__ == 8 || defined(__GCC_HAVE_SYNC_COMPARE_AND_SWAP_8)

void pauseCarries(bool) {}

bool replaceWhole(uint64_t &Count, uint64_t Seen, uint64_t New) {
  return __sync_bool_compare_and_swap(&Count, Seen, New);
}

#else

void pauseCarries(bool IsToPause) {
  static pid_t Holder; // A process, so that the child of a fork finds it free.
  if (!IsToPause)
    return __atomic_store_n(&Holder, 0, __ATOMIC_RELEASE);
  auto Process = static_cast<pid_t>(syscall(SYS_getpid));
  while (__atomic_exchange_n(&Holder, Process, __ATOMIC_ACQUIRE) == Process)
    letOthersRun();
}

/// Threads that share a count add one at a time, which none can do to a low
/// half that is about to wrap. They come here too, and take turns.
bool replaceWhole(uint64_t &Count, uint64_t Seen, uint64_t New) {
  Undisturbed Quiet;
  pauseCarries(true);
  bool IsAsSeen = loadAfresh(Count) == Seen;
  // The processor's only 8-byte store is for floating point, if it has that.
  if (IsAsSeen && !KernelCopier().copy(reinterpret_cast<uintptr_t>(&New),
                                       &Count, sizeof(New)))
    reinterpret_cast<volatile double &>(Count) =
        __builtin_bit_cast(double, New);
  pauseCarries(false);
  if (IsAsSeen)
    restartUpdates(Count);
  return IsAsSeen;
}

#endif

/// For an update that carries, or that found its low half changed.
extern "C" void __xpgo_add_to_count(char *Base, int32_t Offset, uint64_t Step) {
  addToCount<AnyThread>(*reinterpret_cast<uint64_t *>(Base + Offset), Step);
}

} // namespace xpgo::runtime
