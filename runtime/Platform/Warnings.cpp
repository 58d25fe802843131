//===- Warnings.cpp - Tell the user, once ---------------------------------===//

#include "Warnings.h"
#include "Signals.h"
#include "SystemCall.h"
#include <sys/uio.h>

namespace xpgo::runtime {

void Warnings::writeLine(Span<const char *> Parts) {
  iovec Line[8];
  size_t Length = min(Parts.size(), sizeof(Line) / sizeof(*Line));
  for (size_t Index = 0; Index < Length; ++Index)
    Line[Index] = {const_cast<char *>(Parts.Begin[Index]),
                   lengthOf(Parts.Begin[Index])};
  if (systemCall(SYS_writev, STDERR_FILENO, Line, Length) < 0)
    failWrite();
}

const char *describeError(int Error) {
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
  case ENODEV:
    return "its file system cannot map it";
  case ENOLCK:
    return "its file system cannot lock it";
  default:
    return "input or output error";
  }
}

} // namespace xpgo::runtime
