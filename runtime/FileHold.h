//===- FileHold.h - Map part of a file again without opening it -----------===//
//
// The runtime keeps no descriptor, and a move, setuid or chroot can put the
// profile out of reach. But a mapping of one page can always be made longer.
//
//===----------------------------------------------------------------------===//

#ifndef XPGO_RUNTIME_FILEHOLD_H
#define XPGO_RUNTIME_FILEHOLD_H

#include "File.h"

namespace xpgo::runtime {

/// Like any mapping, it keeps the file's locks.
class FileHold {
public:
  FileHold() = default;
  FileHold(const File &Open, uint64_t Offset);
  void destroy();

  /// A shared mapping, or null. Under qemu and valgrind there is only one.
  char *map(size_t Size);
  /// Like File::mapPrivateCopy, but only once.
  bool mapPrivateCopy(size_t Size, char *Address);

private:
  char *Shared = nullptr;
  char *Private = nullptr;
};

} // namespace xpgo::runtime

#endif
