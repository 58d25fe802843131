// A library to preload, which makes the file system as FAULT says:
//
//   no-locks, no-mappings, read-only
//   forbid=S  a file whose name ends in S cannot be opened
//   memory=N  the Nth request for memory fails
//   full=N    a file cannot grow past N bytes
//   kill=N    the process dies at its Nth change to a file; a write gets as far as half its pages
//   stop=N    the process is stopped at its Nth change to a file
//   early=N   the first read to cover the page at offset N came before anything was written there
//
// With NO_DRAFTS set too, it has no files without a name.
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

static const char *fault(const char *Name) {
  const char *Given = getenv("FAULT");
  return strncmp(Given, Name, strlen(Name)) ? NULL : Given + strlen(Name);
}

static int fail(int Error) {
  errno = Error;
  return -1;
}

static int isTimeToDie(void) {
  static int Changes;
  int Change = __atomic_add_fetch(&Changes, 1, __ATOMIC_RELAXED);
  if (fault("stop=") && Change == atoi(fault("stop=")))
    raise(SIGSTOP);
  return fault("kill=") && Change == atoi(fault("kill="));
}

/// How much of a write at \p Offset fits on the disk.
static size_t fitting(off_t Offset, size_t Size) {
  off_t Limit = fault("full=") ? atol(fault("full=")) : Offset + Size;
  return Offset >= Limit ? 0 : Offset + Size > Limit ? Limit - Offset : Size;
}

int open64(const char *Path, int Flags, ...) {
  if (fault("read-only") && (Flags & O_ACCMODE) != O_RDONLY)
    return fail(EROFS);
  const char *End = fault("forbid=");
  if (End && strlen(Path) >= strlen(End) && !strcmp(Path + strlen(Path) - strlen(End), End))
    return fail(EACCES);
  if (getenv("NO_DRAFTS") && (Flags & O_TMPFILE) == O_TMPFILE)
    return fail(EOPNOTSUPP);
  return syscall(SYS_openat, AT_FDCWD, Path, Flags, 0666);
}

int fcntl64(int File, int Command, ...) {
  va_list Rest;
  va_start(Rest, Command);
  void *Argument = va_arg(Rest, void *);
  va_end(Rest);
  if (fault("no-locks") && (Command == F_OFD_SETLK || Command == F_OFD_SETLKW))
    return fail(ENOLCK);
  return syscall(SYS_fcntl, File, Command, Argument);
}

void *mmap64(void *Address, size_t Size, int Access, int Flags, int File, off_t Offset) {
  if (fault("no-mappings") && File >= 0 && (Flags & MAP_SHARED))
    return (void *)(long)fail(ENODEV);
  static int Requests;
  if (fault("memory=") &&
      __atomic_add_fetch(&Requests, 1, __ATOMIC_RELAXED) == atoi(fault("memory=")))
    return (void *)(long)fail(ENOMEM);
  return (void *)syscall(SYS_mmap, Address, Size, Access, Flags, File, Offset);
}

ssize_t pread(int File, void *Bytes, size_t Size, off_t Offset) {
  static int WasEarly;
  ssize_t Read = syscall(SYS_pread64, File, Bytes, Size, Offset);
  off_t Page = fault("early=") ? atol(fault("early=")) - Offset : -1;
  if (Page >= 0 && Page + getpagesize() <= Read && !WasEarly++) {
    memset((char *)Bytes + Page, 0, getpagesize());
    close(creat("was-early", 0666));
  }
  return Read;
}

ssize_t pwrite64(int File, const void *Bytes, size_t Size, off_t Offset) {
  if (isTimeToDie()) {
    off_t Cut = (Offset + Size / 2) / getpagesize() * getpagesize();
    syscall(SYS_pwrite64, File, Bytes, Cut > Offset ? Cut - Offset : 0, Offset);
    raise(SIGKILL);
  }
  Size = fitting(Offset, Size);
  return Size ? syscall(SYS_pwrite64, File, Bytes, Size, Offset) : fail(ENOSPC);
}

ssize_t write(int File, const void *Bytes, size_t Size) {
  struct stat Status;
  if (File > STDERR_FILENO && fstat(File, &Status) == 0)
    Size = fitting(Status.st_size, Size);
  return Size ? syscall(SYS_write, File, Bytes, Size) : fail(ENOSPC);
}

int ftruncate64(int File, off_t Size) {
  if (isTimeToDie())
    raise(SIGKILL);
  return syscall(SYS_ftruncate, File, Size);
}
