//===- File.cpp - An open file, its locks and its mappings ----------------===//

#include "File.h"
#include "Environment.h"
#include "Memory.h"
#include "Signals.h"
#include "SystemCall.h"
#include "Thread.h"
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/vfs.h>

namespace xpgo::runtime {

#ifdef SYS_fcntl64
static constexpr long Fcntl = SYS_fcntl64;
#else
static constexpr long Fcntl = SYS_fcntl;
#endif

namespace {

/// The start of the kernel's statx, which is the same on every target.
struct KernelStatus {
  uint32_t Mask, BlockSize;
  uint64_t Attributes;
  uint32_t NumLinks, User, Group;
  uint16_t Mode;
  alignas(8) uint64_t Inode;
  uint64_t Size, NumBlocks, AttributesMask;
  struct {
    uint64_t Seconds;
    uint32_t Nanoseconds, Unused;
  } Accessed, Born, Changed, Modified;
  uint32_t SpecialDevice[2], Major, Minor;
  uint64_t Rest[14];
};

} // namespace

static bool isTrusted(const KernelStatus &Found) {
  return !isPrivileged() ||
         (Found.User == geteuid() && Found.User != getuid() &&
          !(Found.Mode & (S_IWGRP | S_IWOTH)));
}

static FileStatus askStatus(int Descriptor, const char *Path) {
  KernelStatus Found = {};
#ifdef SYS_statx
  constexpr int BasicFields = 0x7ff;
  if (systemCall(SYS_statx, Descriptor, Path,
                 Descriptor == AT_FDCWD ? 0 : AT_EMPTY_PATH, BasicFields,
                 &Found) != 0)
    return {};
#else
  errno = ENOSYS;
  return {};
#endif
  return {/*Exists=*/true,
          /*IsOutOfReach=*/false,
          {Found.Major, Found.Minor, Found.Inode},
          Found.Size,
          Found.Changed.Seconds * 1'000'000'000 + Found.Changed.Nanoseconds,
          Found.NumLinks,
          Found.User,
          Found.Group,
          Found.Mode,
          S_ISREG(Found.Mode),
          isTrusted(Found),
          Found.User != geteuid() || Found.Mode & (S_IWGRP | S_IWOTH)};
}

/// An old kernel says ENOSYS, and an old container's filter EPERM.
static bool lacksStatx() { return errno == ENOSYS || errno == EPERM; }

FileStatus FileStatus::of(const char *Path) {
  FileStatus Found = askStatus(AT_FDCWD, Path);
  if (!Found.Exists && lacksStatx())
    Found.Exists = Found.IsRegular =
        systemCall(SYS_faccessat, AT_FDCWD, Path, F_OK) == 0;
  Found.IsOutOfReach = !Found.Exists && errno != ENOENT;
  return Found;
}

/// Negative if it fails.
static int64_t seek(int Descriptor, uint64_t Offset, int Whence) {
#ifdef SYS_mmap2
#ifdef SYS_llseek
  constexpr long SYS__llseek = SYS_llseek;
#endif
  int64_t Result = -1;
  systemCall(SYS__llseek, Descriptor, uint32_t(Offset >> 32), uint32_t(Offset),
             &Result, Whence);
  return Result;
#else
  return systemCall(SYS_lseek, Descriptor, Offset, Whence);
#endif
}

FileStatus File::status() const {
  FileStatus Found = askStatus(Descriptor, "");
  if (Found.Exists || !lacksStatx())
    return Found;
  int64_t Size = seek(Descriptor, 0, SEEK_END);
  Found.Exists = Found.NumLinks = 1;
  Found.IsRegular = Size >= 0 && (Size || !systemCall(SYS_fsync, Descriptor));
  Found.Size = Found.IsRegular ? Size : 0;
  Found.IsTrusted = !isPrivileged();
  return Found;
}

uint64_t File::freeSpace() const {
  struct statfs Found = {};
#if defined(SYS_fstatfs64) && !defined(__LP64__)
  systemCall(SYS_fstatfs64, Descriptor, sizeof(Found), &Found);
#else
  systemCall(SYS_fstatfs, Descriptor, &Found);
#endif
  // Some file systems have no size.
  return Found.f_blocks ? uint64_t{Found.f_bavail} * Found.f_bsize : UINT64_MAX;
}

ShortText pathOfDescriptor(int Descriptor) {
  return ShortText("/proc/thread-self/fd/").appendNumber(Descriptor);
}

void findCurrentFolder(PathText &Folder) {
  Pages Found(sizeof(Folder));
  Folder.clear();
  if (Found.Bytes && systemCall(SYS_getcwd, Found.Bytes, Found.Size) > 0 &&
      *Found.Bytes == '/')
    Folder.append(Found.Bytes);
}

unsigned FolderRights = 0777;

void makeFolders(char *Path) {
  for (char *Next = Path; *Next; ++Next) {
    if (*Next != '/' || Next == Path)
      continue;
    *Next = '\0';
    systemCall(SYS_mkdirat, AT_FDCWD, Path, FolderRights);
    *Next = '/';
  }
}

static int openPath(const char *Path, int Flags) {
  return systemCall(SYS_openat, AT_FDCWD, Path, Flags | O_CLOEXEC | O_LARGEFILE,
                    isPrivileged() ? 0644 : 0666);
}

/// In the nearest folder that exists, so that a kill leaves no empty one.
static int openDraft(char *Path) {
  size_t Length = folderLength(Path);
  if (!Length)
    return -1;
  Path[Length - 1] = '\0';
  int Descriptor = openPath(*Path ? Path : "/", O_TMPFILE | O_RDWR);
  if (Descriptor < 0 && errno == ENOENT)
    Descriptor = openDraft(Path);
  Path[Length - 1] = '/';
  return Descriptor;
}

void KeptDescriptor::open(const char *Path) {
  // Above the numbers that a program expects to get, or picks for dup2.
  constexpr int OutOfTheWay = 512;
  close();
  File Open(Path, File::Existing);
  Identity = Open.status().Identity;
  for (int Lowest = OutOfTheWay;
       Identity.Inode && Descriptor < 0 && Lowest > STDERR_FILENO; Lowest /= 2)
    Descriptor = systemCall(Fcntl, Open.Descriptor, F_DUPFD_CLOEXEC, Lowest);
}

void KeptDescriptor::close() {
  if (isOpen())
    systemCall(SYS_close, Descriptor);
  Descriptor = -1;
}

bool KeptDescriptor::isOpen() const {
  return Descriptor >= 0 && askStatus(Descriptor, "").Identity == Identity;
}

File::File(const char *Path, Mode Use, const KeptDescriptor *Instead)
    : IsBorrowed(Instead) {
  if (Instead) {
    Descriptor = Instead->Descriptor;
    return;
  }
  static constexpr int Access[] = {O_RDONLY,
                                   O_RDWR,
                                   O_RDWR | O_CREAT,
                                   O_WRONLY | O_CREAT | O_APPEND,
                                   O_RDWR | O_CREAT | O_EXCL,
                                   0};
  // Non-blocking, or a pipe with no reader would hang the program.
  int Flags =
      Access[Use] | O_NOCTTY | O_NONBLOCK | (isPrivileged() ? O_NOFOLLOW : 0);
  Descriptor = Use == Draft ? openDraft(const_cast<char *>(Path))
                            : openPath(Path, Flags);
  if (!isOpen() && Flags & O_CREAT && errno == ENOENT) {
    makeFolders(const_cast<char *>(Path));
    Descriptor = openPath(Path, Flags);
  }
  // If a standard stream is closed, its output must not land in the profile.
  if (int Low = Descriptor; isOpen() && Low <= STDERR_FILENO) {
    Descriptor = systemCall(Fcntl, Low, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    systemCall(SYS_close, Low);
  }
  if (isOpen() && Use == Append)
    systemCall(Fcntl, Descriptor, F_SETFL, O_APPEND);
}

File::~File() {
  int Errno = errno;
  if (isOpen() && !IsBorrowed)
    systemCall(SYS_close, Descriptor);
  errno = Errno;
}

void File::publish(char *Path) const {
  // It will be opened again, whatever the program's umask is.
  constexpr int Needed = S_IRUSR | S_IWUSR;
  if (int Rights = status().Mode; Rights && (Rights & Needed) != Needed)
    systemCall(SYS_fchmod, Descriptor, Rights | Needed);
  ShortText Link = pathOfDescriptor(Descriptor);
  auto Name = [&] {
    return systemCall(SYS_linkat, AT_FDCWD, Link.text(), AT_FDCWD, Path,
                      AT_SYMLINK_FOLLOW);
  };
  if (Name() != 0 && errno == ENOENT) {
    makeFolders(Path);
    Name();
  }
}

void File::takeRightsOf(const FileStatus &Model) const {
  systemCall(SYS_fchmod, Descriptor, Model.Mode & 0777);
  systemCall(SYS_fchownat, Descriptor, "", Model.User, Model.Group,
             AT_EMPTY_PATH);
}

bool File::unlink(const char *Path) const {
  Pages Real(sizeof(PathText));
  bool IsFound = Real.Bytes && systemCall(SYS_readlinkat, AT_FDCWD,
                                          pathOfDescriptor(Descriptor).text(),
                                          Real.Bytes, Real.Size) > 0;
  return !systemCall(SYS_unlinkat, AT_FDCWD, IsFound ? Real.Bytes : Path, 0);
}

/// Repeats \p Step, which is told how much is done, until all is.
template <typename Transfer> static bool repeat(size_t Size, Transfer Step) {
  for (size_t Done = 0; Done < Size;) {
    errno = EIO;
    long Moved = Step(Done);
    if (Moved > 0)
      Done += Moved;
    else if (errno != EINTR)
      return false;
  }
  return true;
}

size_t File::readOn(void *Bytes, size_t Size) const {
  return max(systemCall(SYS_read, Descriptor, Bytes, Size), 0L);
}

bool File::read(uint64_t Offset, void *Bytes, size_t Size) const {
  return repeat(Size, [&](size_t Done) {
    return systemCall(SYS_pread64, Descriptor,
                      static_cast<char *>(Bytes) + Done, Size - Done,
                      XPGO_ODD_OFFSET(Offset + Done));
  });
}

bool File::write(uint64_t Offset, const void *Bytes, size_t Size) const {
  // The kernel caches a file in units as large as the writes that made it, and
  // works through a whole unit for each page that a later run maps to write.
  constexpr size_t Unit = 64 << 10;
  auto Step = [&](size_t Done) {
    return systemCall(SYS_pwrite64, Descriptor,
                      static_cast<const char *>(Bytes) + Done,
                      min<size_t>(Size - Done, Unit - (Offset + Done) % Unit),
                      XPGO_ODD_OFFSET(Offset + Done));
  };
  return repeat(Size, Step) || failWrite();
}

bool File::append(const void *Bytes, size_t Size) const {
  auto Step = [&](size_t Done) {
    return systemCall(SYS_write, Descriptor,
                      static_cast<const char *>(Bytes) + Done, Size - Done);
  };
  return repeat(Size, Step) || failWrite();
}

bool File::resize(uint64_t Size) const {
#ifdef SYS_mmap2
  constexpr long Truncate = SYS_ftruncate64;
#else
  constexpr long Truncate = SYS_ftruncate;
#endif
  return !systemCall(Truncate, Descriptor, XPGO_ODD_OFFSET(Size)) ||
         failWrite();
}

void File::touch() const {
#ifndef SYS_utimensat
  constexpr long SYS_utimensat = SYS_utimensat_time64;
#endif
  systemCall(SYS_utimensat, Descriptor, 0, 0, 0);
}

static bool changeSpace(int Descriptor, int How, uint64_t Offset,
                        uint64_t Size) {
  return !systemCall(SYS_fallocate, Descriptor, How | FALLOC_FL_KEEP_SIZE,
                     XPGO_OFFSET(Offset), XPGO_OFFSET(Size));
}

bool File::reserve(uint64_t Offset, uint64_t Size) const {
  return changeSpace(Descriptor, 0, Offset, Size) ||
         (errno != ENOSPC && errno != EDQUOT);
}

bool File::punch(uint64_t Offset, uint64_t Size) const {
  return !Size || changeSpace(Descriptor, FALLOC_FL_PUNCH_HOLE, Offset, Size);
}

uint64_t File::nextData(uint64_t From) const {
  int64_t Found = seek(Descriptor, From, SEEK_DATA);
  return Found >= 0 ? Found : errno == ENXIO ? UINT64_MAX : From;
}

uint64_t File::nextHole(uint64_t From) const {
  int64_t Found = seek(Descriptor, From, SEEK_HOLE);
  return Found >= 0 ? Found : UINT64_MAX;
}

/// \p Type becomes F_UNLCK if a question finds no lock.
static bool controlLock(int Descriptor, int Command, short &Type,
                        uint64_t First, uint64_t Count = 1) {
  struct flock Range = {};
  Range.l_type = Type;
  Range.l_whence = SEEK_SET;
  Range.l_start = static_cast<off_t>(First);
  Range.l_len = static_cast<off_t>(Count);
  bool Done = systemCall(Fcntl, Descriptor, Command, &Range) == 0;
  Type = Range.l_type;
  return Done;
}

bool File::tryLock(uint64_t Byte) const {
  short Type = F_WRLCK;
  return controlLock(Descriptor, F_OFD_SETLK, Type, Byte);
}

/// Where forks share the description, only the process's own kind of lock keeps
/// them apart. The two kinds exclude each other.
bool File::setBriefLock(uint64_t Byte, short Type) const {
  return controlLock(Descriptor, IsBorrowed ? F_SETLK : F_OFD_SETLK, Type,
                     Byte);
}

void File::unlock(uint64_t Byte) const { setBriefLock(Byte, F_UNLCK); }

bool File::isLocked(uint64_t First, uint64_t Count) const {
  short Type = F_WRLCK;
  return controlLock(Descriptor, F_OFD_GETLK, Type, First, Count) &&
         Type != F_UNLCK;
}

bool File::waitForLock(uint64_t Byte) const {
  // Only a signal would end a wait in the kernel. While the file keeps
  // changing, its holders are taking turns.
  constexpr long MaxPause = 40'000, MaxStandstill = 3'000'000;
  uint64_t ChangedAt = 0;
  for (long Pause = 20, Standstill = 0; !setBriefLock(Byte, F_WRLCK);) {
    if (errno != EAGAIN)
      return false;
    uint64_t Earlier = ChangedAt;
    ChangedAt = status().ChangedAt;
    Standstill = ChangedAt == Earlier ? Standstill + Pause : 0;
    if (Standstill > MaxStandstill) {
      errno = ETIMEDOUT;
      return false;
    }
    // Hundreds of waiters that kept asking would starve the holder.
    Pause += Pause < MaxPause ? Pause / 4 : 0;
    sleepFor(Pause);
  }
  return true;
}

char *File::map(uint64_t Offset, size_t Size, bool IsSparse) const {
  char *Mapped = mapPages(nullptr, Size, PROT_READ | PROT_WRITE, MAP_SHARED,
                          Descriptor, Offset);
  // Reading ahead would fill holes, and make them look like data.
  if (Mapped && IsSparse)
    systemCall(SYS_madvise, Mapped, Size, MADV_RANDOM);
  return Mapped;
}

char *File::pin() const {
  return mapPages(nullptr, pageSize(), PROT_NONE, MAP_PRIVATE, Descriptor);
}

} // namespace xpgo::runtime
