//===- System.h - Memory, threads, signals and messages -------------------===//
//
// The runtime is a guest: it needs libc alone, never calls malloc, installs no
// signal handler and keeps no descriptor open.
//
//===----------------------------------------------------------------------===//

#ifndef XPGO_RUNTIME_SYSTEM_H
#define XPGO_RUNTIME_SYSTEM_H

#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

/// Declares a symbol whose address is null if nothing defines it. It must not
/// be hidden too, or gold resolves it to the load address.
#define XPGO_OPTIONAL [[gnu::weak]]

namespace xpgo::runtime {

constexpr uint64_t alignTo(uint64_t Value, uint64_t Alignment) {
  return (Value + Alignment - 1) & ~(Alignment - 1);
}

size_t pageSize();

/// Zeroed pages, or null. These three leave errno alone.
void *allocate(size_t Size);
void release(void *Memory, size_t Size);
/// Puts zeroed pages in the place of a mapping that code may still write to.
void replaceWithZeros(void *Memory, size_t Size);

/// Replaces what is at \p Address in one step.
bool moveMapping(void *Mapping, size_t Size, void *Address);
/// Whether no page of fresh memory has been used, or all have been swapped out.
bool isUntouched(char *Memory, size_t Size);
/// Takes in one call the page faults that writing would take one by one.
/// Returns false if one of them would be a SIGBUS.
bool prepareToWrite(void *Memory, size_t Size);

template <typename T> T *allocate(size_t Count = 1) {
  return static_cast<T *>(allocate(Count * sizeof(T)));
}

pid_t threadId();
bool threadIsAlive(pid_t Thread);
/// Differs between any two processes, and before and after exec.
uint64_t processIdentity();
/// Under qemu or valgrind, where any instruction may be several, a vfork is a
/// fork, and no page is wiped in the child.
bool isEmulated();
/// Set-user-ID and the like: the environment is not to be trusted.
bool isPrivileged();
/// Null if it is unset, empty, or not to be trusted.
const char *environment(const char *Name);

/// Takes back the signal that a failed write may have raised. Returns false.
bool failWrite();

/// Writes one line to standard error. Null parts are skipped.
void warn(const char *Before, const char *Path, const char *After, int Error);

/// While one exists, the thread is not cancelled and runs no signal handler.
/// At its end, errno is as it was.
class Undisturbed {
public:
  Undisturbed();
  ~Undisturbed();
  Undisturbed(const Undisturbed &) = delete;

private:
  sigset_t Signals;
  int CancelState;
  int Errno;
};

/// Copies by way of the kernel, which reports a bad address where the program
/// would fault, and which no kill stops half way. It must be used Undisturbed.
class KernelCopier {
public:
  KernelCopier();
  ~KernelCopier();
  KernelCopier(const KernelCopier &) = delete;

  /// False if the program has no descriptors left.
  bool isOpen() const { return IsOpen; }
  /// Of at most a page.
  bool copy(uintptr_t From, void *To, size_t Size) const;

private:
  int Pipe[2];
  bool IsOpen;
};

bool isPosted(sem_t &Semaphore);

/// Recursive. It is no pthread mutex, because programs replace those with
/// instrumented code.
class Lock {
public:
  Lock() { reset(); }
  void acquire();
  void release();
  bool isHeld() { return !isPosted(Free); }
  /// In the child of a fork.
  void reset();

private:
  sem_t Free;
  pthread_t Owner;
  unsigned Depth;
};

bool isCaller(const pthread_t &Thread);
/// It is a number in one libc, and a pointer in another.
inline uintptr_t addressOf(pthread_t Thread) {
  return __builtin_bit_cast(uintptr_t, Thread);
}

void letOthersRun(long Microseconds = 50);

/// Counts the threads that are running code which may be about to be unloaded.
class Visitors {
public:
  class Visit {
  public:
    explicit Visit(Visitors &Place)
        : Count(Place.Counts[__atomic_load_n(&Place.Turn, __ATOMIC_SEQ_CST)]) {
      __atomic_add_fetch(&Count, 1, __ATOMIC_SEQ_CST);
    }
    ~Visit();
    Visit(const Visit &) = delete;

  private:
    uint32_t &Count;
  };

  /// Waits for those that are there now, however many more come.
  void waitUntilGone();

private:
  uint32_t Counts[2] = {};
  uint32_t Turn = 0; ///< The one that newcomers add to.
};

} // namespace xpgo::runtime

#endif
