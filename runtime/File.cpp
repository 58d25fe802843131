//===- File.cpp - An open file, its locks and its mappings ----------------===//

#include "File.h"
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

namespace xpgo::runtime {

FileIdentity FileIdentity::of(const char *Path) {
  struct stat Found;
  if (stat(Path, &Found) != 0)
    return {};
  return {Found.st_dev, Found.st_ino};
}

FileIdentity FileIdentity::of(int Descriptor) {
  struct stat Found;
  if (fstat(Descriptor, &Found) != 0)
    return {};
  return {Found.st_dev, Found.st_ino};
}

DescriptorPath::DescriptorPath(int Descriptor) {
  char *End = Text + strlen(Text);
  for (int Left = Descriptor; Left >= 10; Left /= 10)
    ++End;
  do
    *End-- = static_cast<char>('0' + Descriptor % 10);
  while (Descriptor /= 10);
}

static void makeFolders(char *Path) {
  for (char *Slash = Path; (Slash = strchr(Slash + 1, '/'));) {
    *Slash = '\0';
    mkdir(Path, 0777);
    *Slash = '/';
  }
}

/// In the nearest folder that exists, so that a kill leaves no empty one.
static int openDraft(char *Path, mode_t Rights) {
  char *Slash = strrchr(Path, '/');
  if (!Slash)
    return -1;
  *Slash = '\0';
  int Descriptor =
      open(*Path ? Path : "/", O_TMPFILE | O_RDWR | O_CLOEXEC, Rights);
  if (Descriptor < 0 && errno == ENOENT)
    Descriptor = openDraft(Path, Rights);
  *Slash = '/';
  return Descriptor;
}

File::File(char *Path, Mode Use) {
  // Non-blocking, or a pipe with no reader would hang the program.
  int Flags = (Use == Append ? O_WRONLY | O_APPEND : O_RDWR) |
              (Use == Existing ? 0 : O_CREAT) | O_CLOEXEC | O_NOCTTY |
              O_NONBLOCK | (isPrivileged() ? O_NOFOLLOW : 0);
  mode_t Rights = isPrivileged() ? 0644 : 0666;
  Descriptor =
      Use == Draft ? openDraft(Path, Rights) : open(Path, Flags, Rights);
  if (!isOpen() && Use != Draft && Use != Existing && errno == ENOENT) {
    makeFolders(Path);
    Descriptor = open(Path, Flags, Rights);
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
          uint64_t{1'000'000'000} * Found.st_ctim.tv_sec +
              Found.st_ctim.tv_nsec,
          S_ISREG(Found.st_mode),
          Found.st_nlink == 0,
          !isPrivileged() ||
              (Found.st_uid == geteuid() && Found.st_uid != getuid() &&
               !(Found.st_mode & (S_IWGRP | S_IWOTH)))};
}

void File::publish(char *Path) const {
  // It will be opened again, whatever the program's umask is.
  constexpr mode_t Needed = S_IRUSR | S_IWUSR;
  if (struct stat Found;
      fstat(Descriptor, &Found) == 0 && (Found.st_mode & Needed) != Needed)
    fchmod(Descriptor, Found.st_mode | Needed);
  DescriptorPath Link(Descriptor);
  auto Name = [&] {
    return linkat(AT_FDCWD, Link.text(), AT_FDCWD, Path, AT_SYMLINK_FOLLOW);
  };
  if (Name() != 0 && errno == ENOENT) {
    makeFolders(Path);
    Name();
  }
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
  // The kernel caches a file in units as large as the writes that made it, and
  // works through a whole unit for each page that a later run maps to write.
  constexpr size_t Unit = 64 << 10;
  auto Step = [&](size_t Done) {
    size_t Room = Unit - (Offset + Done) % Unit;
    return pwrite(Descriptor, static_cast<const char *>(Bytes) + Done,
                  Size - Done < Room ? Size - Done : Room,
                  static_cast<off_t>(Offset + Done));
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

static bool setLock(int Descriptor, short Type, uint64_t Byte) {
  struct flock Range = {};
  Range.l_type = Type;
  Range.l_whence = SEEK_SET;
  Range.l_start = static_cast<off_t>(Byte);
  Range.l_len = 1;
  while (fcntl(Descriptor, F_OFD_SETLK, &Range) != 0)
    if (errno != EINTR)
      return false;
  return true;
}

bool File::tryLock(uint64_t Byte) const {
  return setLock(Descriptor, F_WRLCK, Byte);
}

bool File::waitForLock(uint64_t Byte) const {
  // Only a signal would end a wait in the kernel. While the file keeps
  // changing, its holders are taking turns.
  constexpr long MaxPause = 40'000, MaxStandstill = 3'000'000;
  uint64_t ChangedAt = 0;
  for (long Pause = 20, Standstill = 0; !tryLock(Byte);) {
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
    letOthersRun(Pause);
  }
  return true;
}

void File::unlock(uint64_t Byte) const { setLock(Descriptor, F_UNLCK, Byte); }

char *File::map(uint64_t Offset, size_t Size) const {
  void *Mapped = mmap(nullptr, Size, PROT_READ | PROT_WRITE, MAP_SHARED,
                      Descriptor, static_cast<off_t>(Offset));
  return Mapped == MAP_FAILED ? nullptr : static_cast<char *>(Mapped);
}

char *File::mapSealed(uint64_t Offset) const {
  void *Mapped = mmap(nullptr, pageSize(), PROT_NONE, MAP_PRIVATE, Descriptor,
                      static_cast<off_t>(Offset));
  return Mapped == MAP_FAILED ? nullptr : static_cast<char *>(Mapped);
}

} // namespace xpgo::runtime
