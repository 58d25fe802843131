//===- System.cpp - Memory, threads, signals and messages -----------------===//

#include "System.h"
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

namespace xpgo::runtime {

size_t pageSize() { return sysconf(_SC_PAGESIZE); }

static void *mapAnonymous(void *Address, size_t Size, int Flags) {
  int Errno = errno;
  void *Memory =
      mmap(Address, Size, PROT_READ | PROT_WRITE, MAP_ANONYMOUS | Flags, -1, 0);
  errno = Errno;
  return Memory == MAP_FAILED ? nullptr : Memory;
}

void *allocate(size_t Size) { return mapAnonymous(nullptr, Size, MAP_PRIVATE); }

void release(void *Memory, size_t Size) {
  if (Memory)
    munmap(Memory, Size);
}

void replaceWithZeros(void *Memory, size_t Size) {
  if (Memory)
    mapAnonymous(Memory, Size, MAP_PRIVATE | MAP_FIXED | MAP_NORESERVE);
}

bool moveMapping(void *Mapping, size_t Size, void *Address) {
  return mremap(Mapping, Size, Size, MREMAP_MAYMOVE | MREMAP_FIXED, Address) !=
         MAP_FAILED;
}

bool isUntouched(char *Memory, size_t Size) {
  // qemu answers for the host's pages, which may be the smallest.
  constexpr size_t MaxStep = 1 << 20, SmallestPage = 4096;
  for (size_t Done = 0; Done < Size; Done += MaxStep) {
    unsigned char Pages[MaxStep / SmallestPage] = {};
    size_t Step = Size - Done < MaxStep ? Size - Done : MaxStep;
    if (mincore(Memory + Done, Step, Pages) != 0)
      return false;
    for (size_t Page = 0; Page < Step / SmallestPage; ++Page)
      if (Pages[Page] & 1)
        return false;
  }
  return true;
}

bool prepareToWrite(void *Memory, size_t Size) {
  constexpr int PopulateWrite = 23; // Older kernels refuse it, harmlessly.
  int Errno = errno;
  size_t IntoPage = reinterpret_cast<uintptr_t>(Memory) % pageSize();
  bool IsSound = madvise(static_cast<char *>(Memory) - IntoPage,
                         Size + IntoPage, PopulateWrite) == 0 ||
                 errno != EFAULT;
  errno = Errno;
  return IsSound;
}

pid_t threadId() { return static_cast<pid_t>(syscall(SYS_gettid)); }

bool threadIsAlive(pid_t Thread) {
  return syscall(SYS_tgkill, getpid(), Thread, 0) == 0 || errno != ESRCH;
}

uint64_t processIdentity() {
  // The kernel's random bytes are also libc's secrets, so fold them together.
  uint32_t Random[4] = {};
  if (auto Address = getauxval(AT_RANDOM))
    memcpy(Random, reinterpret_cast<const void *>(Address), sizeof(Random));
  uint64_t Folded = Random[0] + Random[1] * 3 + Random[2] * 5 + Random[3] * 7;
  return Folded << 32 | static_cast<uint32_t>(getpid());
}

/// They are known by what they cannot do: map a shared page a second time.
bool isEmulated() {
  void *Page = mapAnonymous(nullptr, 1, MAP_SHARED);
  if (!Page)
    return false;
  void *Second = mremap(Page, 0, pageSize(), MREMAP_MAYMOVE);
  release(Second == MAP_FAILED ? nullptr : Second, 1);
  release(Page, 1);
  return Second == MAP_FAILED;
}

bool isPrivileged() { return getauxval(AT_SECURE) != 0; }

const char *environment(const char *Name) {
  const char *Value = isPrivileged() ? nullptr : getenv(Name);
  return Value && *Value ? Value : nullptr;
}

bool failWrite() {
  int Errno = errno;
  if (Errno == EFBIG || Errno == EPIPE) {
    sigset_t Raised;
    sigemptyset(&Raised);
    sigaddset(&Raised, Errno == EFBIG ? SIGXFSZ : SIGPIPE);
    timespec Now = {};
    sigtimedwait(&Raised, nullptr, &Now);
  }
  errno = Errno;
  return false;
}

/// strerror may translate, and so call malloc.
static const char *describe(int Error) {
  switch (Error) {
  case EACCES:
  case EPERM:
    return "permission denied";
  case EROFS:
    return "read-only file system";
  case ENOSPC:
  case EDQUOT:
    return "the disk is full";
  case EFBIG:
    return "the limit on file size is too low";
  case EMFILE:
  case ENFILE:
    return "too many open files";
  case ENOMEM:
    return "out of memory";
  case ENOENT:
  case ENOTDIR:
    return "its folder cannot be made";
  case EBADF:
    return "the program has closed it";
  case ENXIO:
  case EPIPE:
    return "nothing reads from it";
  case EISDIR:
    return "it is a folder";
  case ENAMETOOLONG:
    return "the name is too long";
  default:
    return "input or output error";
  }
}

void warn(const char *Before, const char *Path, const char *After, int Error) {
  const char *Parts[] = {"xpgo: warning: ",
                         Before,
                         Path,
                         Error ? ": " : nullptr,
                         Error ? describe(Error) : nullptr,
                         After,
                         "\n"};
  iovec Line[sizeof(Parts) / sizeof(*Parts)];
  int Length = 0;
  for (const char *Part : Parts)
    if (Part)
      Line[Length++] = {const_cast<char *>(Part), strlen(Part)};
  if (writev(STDERR_FILENO, Line, Length) < 0)
    failWrite();
}

/// Not pthread_sigmask, which programs replace with instrumented code.
static void maskSignals(int How, const sigset_t *New, sigset_t *Old) {
  syscall(SYS_rt_sigprocmask, How, New, Old, _NSIG / 8);
}

Undisturbed::Undisturbed() : Errno(errno) {
  // Blocking a signal that the thread itself causes would kill the process.
  static constexpr int Synchronous[] = {SIGSEGV, SIGBUS, SIGSYS, SIGTRAP};
  sigset_t Blocked;
  sigfillset(&Blocked);
  for (int Signal : Synchronous)
    sigdelset(&Blocked, Signal);
  // glibc leaves out the signal that cancels a thread. Once that is on its way,
  // disabling cancellation does not stop it.
  constexpr int Cancel = 32;
  *reinterpret_cast<unsigned long *>(&Blocked) |= 1UL << (Cancel - 1);
  maskSignals(SIG_BLOCK, &Blocked, &Signals);
  pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &CancelState);
}

Undisturbed::~Undisturbed() {
  pthread_setcancelstate(CancelState, nullptr);
  maskSignals(SIG_SETMASK, &Signals, nullptr);
  errno = Errno;
}

// Not through libc's wrappers, which sanitizers would check.

KernelCopier::KernelCopier()
    : IsOpen(syscall(SYS_pipe2, Pipe, O_CLOEXEC | O_NONBLOCK) == 0) {}

KernelCopier::~KernelCopier() {
  if (IsOpen)
    for (int End : Pipe)
      syscall(SYS_close, End);
}

bool KernelCopier::copy(uintptr_t From, void *To, size_t Size) const {
  auto Whole = static_cast<long>(Size);
  return IsOpen && syscall(SYS_write, Pipe[1], From, Size) == Whole &&
         syscall(SYS_read, Pipe[0], To, Size) == Whole;
}

bool isCaller(const pthread_t &Thread) {
  return __atomic_load_n(&Thread, __ATOMIC_RELAXED) == pthread_self();
}

bool isPosted(sem_t &Semaphore) {
  int Posts = 0;
  sem_getvalue(&Semaphore, &Posts);
  return Posts != 0;
}

void Lock::reset() {
  sem_init(&Free, /*pshared=*/0, 1);
  Owner = {};
  Depth = 0;
}

void Lock::acquire() {
  if (!isCaller(Owner)) {
    while (sem_wait(&Free) != 0) {
    }
    __atomic_store_n(&Owner, pthread_self(), __ATOMIC_RELAXED);
  }
  ++Depth;
}

void Lock::release() {
  if (--Depth)
    return;
  __atomic_store_n(&Owner, pthread_t(), __ATOMIC_RELAXED);
  sem_post(&Free);
}

void letOthersRun(long Microseconds) {
  // Sleeping, since a yield would not let a thread of lower priority run.
  timespec Pause = {0, Microseconds * 1000};
  nanosleep(&Pause, nullptr);
}

Visitors::Visit::~Visit() {
  // The child of a fork may have started the count again meanwhile.
  uint32_t Seen = 1;
  while (!__atomic_compare_exchange_n(&Count, &Seen, Seen - 1,
                                      /*weak=*/false, __ATOMIC_SEQ_CST,
                                      __ATOMIC_SEQ_CST) &&
         Seen) {
  }
}

void Visitors::waitUntilGone() {
  for (uint32_t Drained = 0; Drained < 2; ++Drained) {
    __atomic_store_n(&Turn, 1 - Drained, __ATOMIC_SEQ_CST);
    while (__atomic_load_n(&Counts[Drained], __ATOMIC_SEQ_CST))
      letOthersRun();
  }
}

} // namespace xpgo::runtime
