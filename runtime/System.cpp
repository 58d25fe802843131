//===- System.cpp - Everything that the runtime asks of the system --------===//

#include "System.h"
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

namespace xpgo::runtime {

size_t pageSize() { return sysconf(_SC_PAGESIZE); }

static void *mapAnonymous(void *Address, size_t Size, int Flags) {
  int Errno = errno;
  void *Memory = mmap(Address, Size, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | Flags, -1, 0);
  errno = Errno;
  return Memory == MAP_FAILED ? nullptr : Memory;
}

void *allocate(size_t Size) { return mapAnonymous(nullptr, Size, 0); }

void release(void *Memory, size_t Size) {
  if (Memory)
    munmap(Memory, Size);
}

void replaceWithZeros(void *Memory, size_t Size) {
  if (Memory)
    mapAnonymous(Memory, Size, MAP_FIXED | MAP_NORESERVE);
}

bool mapsDeletedFile(const void *Mapping) {
  int Maps = open("/proc/self/maps", O_RDONLY | O_CLOEXEC);
  if (Maps < 0)
    return false;
  // A line starts with the address in hexadecimal, and ends with this.
  uint64_t Deleted = 0;
  for (const char *Letter = "deleted)"; *Letter; ++Letter)
    Deleted = Deleted << 8 | *Letter;
  uintptr_t Start = 0;
  uint64_t Ending = 0;
  bool InStart = true;
  bool Found = false;
  uint8_t Text[256];
  for (ssize_t Size; !Found && (Size = read(Maps, Text, sizeof(Text))) > 0;) {
    for (const uint8_t *Next = Text; Next < Text + Size; ++Next) {
      if (*Next == '\n') {
        Found |=
            Start == reinterpret_cast<uintptr_t>(Mapping) && Ending == Deleted;
        Start = 0;
        InStart = true;
        continue;
      }
      InStart &= *Next != '-';
      if (InStart)
        Start = Start * 16 + (*Next <= '9' ? *Next - '0' : *Next - 'a' + 10);
      Ending = Ending << 8 | *Next;
    }
  }
  close(Maps);
  return Found;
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

bool isPrivileged() { return getauxval(AT_SECURE) != 0; }

const char *environment(const char *Name) {
  const char *Value = isPrivileged() ? nullptr : getenv(Name);
  return Value && *Value ? Value : nullptr;
}

/// A failed write may have raised a signal that would end the program.
static bool failWrite() {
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

Undisturbed::Undisturbed() : Errno(errno) {
  // Blocking a signal that the thread itself causes would kill the process.
  static constexpr int Synchronous[] = {SIGSEGV, SIGBUS, SIGSYS, SIGTRAP};
  sigset_t Blocked;
  sigfillset(&Blocked);
  for (int Signal : Synchronous)
    sigdelset(&Blocked, Signal);
  pthread_sigmask(SIG_BLOCK, &Blocked, &Signals);
  pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &CancelState);
}

Undisturbed::~Undisturbed() {
  pthread_setcancelstate(CancelState, nullptr);
  pthread_sigmask(SIG_SETMASK, &Signals, nullptr);
  errno = Errno;
}

bool Lock::isHeldByCaller() const {
  return __atomic_load_n(&Owner, __ATOMIC_RELAXED) == pthread_self();
}

void Lock::acquire() {
  if (!isHeldByCaller()) {
    pthread_mutex_lock(&Mutex);
    __atomic_store_n(&Owner, pthread_self(), __ATOMIC_RELAXED);
  }
  ++Depth;
}

void Lock::release() {
  if (--Depth)
    return;
  __atomic_store_n(&Owner, pthread_t(), __ATOMIC_RELAXED);
  pthread_mutex_unlock(&Mutex);
}

FileIdentity FileIdentity::of(const char *Path) {
  struct stat Found;
  if (stat(Path, &Found) != 0)
    return {};
  return {Found.st_dev, Found.st_ino};
}

static void makeFolders(char *Path) {
  for (char *Slash = Path; (Slash = strchr(Slash + 1, '/'));) {
    *Slash = '\0';
    mkdir(Path, 0777);
    *Slash = '/';
  }
}

File::File(char *Path, Mode Use) {
  // Non-blocking, or a pipe with no reader would hang the program.
  int Flags = (Use == Update ? O_RDWR : O_WRONLY | O_APPEND) | O_CREAT |
              O_CLOEXEC | O_NOCTTY | O_NONBLOCK |
              (isPrivileged() ? O_NOFOLLOW : 0);
  Descriptor = open(Path, Flags, 0666);
  if (!isOpen() && errno == ENOENT) {
    makeFolders(Path);
    Descriptor = open(Path, Flags, 0666);
  }
  // If a standard stream is closed, its output must not land in the profile.
  if (int Low = Descriptor; isOpen() && Low <= STDERR_FILENO) {
    Descriptor = fcntl(Low, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    close(Low);
  }
  if (isOpen() && Use == Append)
    fcntl(Descriptor, F_SETFL, O_APPEND);
}

File::~File() {
  int Errno = errno;
  if (isOpen())
    close(Descriptor);
  errno = Errno;
}

File::Status File::status() const {
  struct stat Found;
  if (fstat(Descriptor, &Found) != 0)
    return {};
  return {{Found.st_dev, Found.st_ino},
          static_cast<uint64_t>(Found.st_size),
          S_ISREG(Found.st_mode),
          Found.st_nlink == 0};
}

/// Repeats \p Step, which is told how much is done, until all is.
template <typename Transfer> static bool transfer(size_t Size, Transfer Step) {
  for (size_t Done = 0; Done < Size;) {
    errno = EIO;
    ssize_t Moved = Step(Done);
    if (Moved > 0)
      Done += Moved;
    else if (errno != EINTR)
      return false;
  }
  return true;
}

bool File::read(uint64_t Offset, void *Bytes, size_t Size) const {
  return transfer(Size, [&](size_t Done) {
    return pread(Descriptor, static_cast<char *>(Bytes) + Done, Size - Done,
                 static_cast<off_t>(Offset + Done));
  });
}

bool File::write(uint64_t Offset, const void *Bytes, size_t Size) const {
  auto Step = [&](size_t Done) {
    return pwrite(Descriptor, static_cast<const char *>(Bytes) + Done,
                  Size - Done, static_cast<off_t>(Offset + Done));
  };
  return transfer(Size, Step) || failWrite();
}

bool File::append(const void *Bytes, size_t Size) const {
  auto Step = [&](size_t Done) {
    return ::write(Descriptor, static_cast<const char *>(Bytes) + Done,
                   Size - Done);
  };
  return transfer(Size, Step) || failWrite();
}

bool File::resize(uint64_t Size) const {
  return ftruncate(Descriptor, static_cast<off_t>(Size)) == 0 || failWrite();
}

bool File::reserve(uint64_t Offset, uint64_t Size) const {
  // Writing through a mapping does not update the time on every file system.
  futimens(Descriptor, nullptr);
  return fallocate(Descriptor, FALLOC_FL_KEEP_SIZE, static_cast<off_t>(Offset),
                   static_cast<off_t>(Size)) == 0 ||
         (errno != ENOSPC && errno != EDQUOT);
}

static bool setLock(int Descriptor, int Command, short Type, uint64_t Byte) {
  struct flock Range = {};
  Range.l_type = Type;
  Range.l_whence = SEEK_SET;
  Range.l_start = static_cast<off_t>(Byte);
  Range.l_len = 1;
  while (fcntl(Descriptor, Command, &Range) != 0)
    if (errno != EINTR)
      return false;
  return true;
}

bool File::tryLock(uint64_t Byte) const {
  return setLock(Descriptor, F_OFD_SETLK, F_WRLCK, Byte);
}

bool File::waitForLock(uint64_t Byte) const {
  return setLock(Descriptor, F_OFD_SETLKW, F_WRLCK, Byte);
}

void File::unlock(uint64_t Byte) const {
  setLock(Descriptor, F_OFD_SETLK, F_UNLCK, Byte);
}

char *File::map(uint64_t Offset, size_t Size, char *Address) const {
  void *Mapped = mmap(Address, Size, PROT_READ | PROT_WRITE,
                      MAP_SHARED | (Address ? MAP_FIXED : 0), Descriptor,
                      static_cast<off_t>(Offset));
  return Mapped == MAP_FAILED ? nullptr : static_cast<char *>(Mapped);
}

bool File::mapPrivateCopy(uint64_t Offset, size_t Size, char *Address) const {
  if (mmap(Address, Size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_FIXED,
           Descriptor, static_cast<off_t>(Offset)) == MAP_FAILED)
    return false;
  // Copies each page by a write that cannot undo another thread's.
  for (size_t Page = 0, Step = pageSize(); Page < Size; Page += Step) {
    auto *Word = reinterpret_cast<uint32_t *>(Address + Page);
    uint32_t Seen = 0;
    while (!__atomic_compare_exchange_n(Word, &Seen, Seen, /*weak=*/true,
                                        __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
    }
  }
  return true;
}

} // namespace xpgo::runtime
