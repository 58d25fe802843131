// A library to preload, which makes the file system as FAULT says:
//
//   no-locks, no-mappings, no-statx, read-only
//   no-claims no mapping keeps a lock, not even a device's
//   forbid=S  a file whose name ends in S cannot be opened
//   memory=N  the Nth request for memory fails
//   full=N    a file cannot grow past N bytes
//   kill=N    the process dies at its Nth change to a file; a write gets as far as half its pages
//   stop=N    the process is stopped at its Nth change to a file
//
// With NO_DRAFTS set too, it has no files without a name.
#define _GNU_SOURCE
#include <dlfcn.h>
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

static long forward(long Number, const long *Given) {
  long (*Real)(long, ...) = dlsym(RTLD_NEXT, "syscall");
  return Real(Number, Given[0], Given[1], Given[2], Given[3], Given[4], Given[5]);
}

static int refusesToOpen(const char *Path, int Flags) {
  const char *End = fault("forbid=");
  if (fault("read-only") && (Flags & O_ACCMODE) != O_RDONLY)
    return EROFS;
  if (End && strlen(Path) >= strlen(End) && !strcmp(Path + strlen(Path) - strlen(End), End))
    return EACCES;
  return getenv("NO_DRAFTS") && (Flags & O_TMPFILE) == O_TMPFILE ? EOPNOTSUPP : 0;
}

static long writeAt(long *Given) {
  off_t Offset = Given[3];
  if (isTimeToDie()) {
    off_t Cut = (Offset + Given[2] / 2) / getpagesize() * getpagesize();
    Given[2] = Cut > Offset ? Cut - Offset : 0;
    forward(SYS_pwrite64, Given);
    raise(SIGKILL);
  }
  Given[2] = fitting(Offset, Given[2]);
  return Given[2] ? forward(SYS_pwrite64, Given) : fail(ENOSPC);
}

/// The runtime makes all of its system calls through this.
long syscall(long Number, ...) {
  long Given[6];
  va_list Rest;
  va_start(Rest, Number);
  for (int Index = 0; Index < 6; ++Index)
    Given[Index] = va_arg(Rest, long);
  va_end(Rest);

  static int Requests;
  struct stat Status;
  switch (Number) {
  case SYS_openat:
    if (refusesToOpen((const char *)Given[1], Given[2]))
      return fail(refusesToOpen((const char *)Given[1], Given[2]));
    break;
  case SYS_statx:
    if (fault("no-statx"))
      return fail(ENOSYS);
    break;
  case SYS_fcntl:
    if (fault("no-locks") && Given[1] == F_OFD_SETLK)
      return fail(ENOLCK);
    break;
  case SYS_mmap:
    if (fault("no-mappings") && Given[3] & MAP_SHARED)
      return fail(ENODEV);
    if (fault("no-claims") && Given[2] == PROT_NONE)
      Given[3] |= MAP_ANONYMOUS;
    if (fault("memory=") &&
        __atomic_add_fetch(&Requests, 1, __ATOMIC_RELAXED) == atoi(fault("memory=")))
      return fail(ENOMEM);
    break;
  case SYS_pwrite64:
    return writeAt(Given);
  case SYS_write:
    if (fstat(Given[0], &Status) == 0 && !(Given[2] = fitting(Status.st_size, Given[2])))
      return fail(ENOSPC);
    break;
  case SYS_fallocate:
    if (Given[1] == FALLOC_FL_KEEP_SIZE && fitting(Given[2], Given[3]) < Given[3])
      return fail(ENOSPC);
    break;
  case SYS_ftruncate:
    if (isTimeToDie())
      raise(SIGKILL);
  }
  return forward(Number, Given);
}
