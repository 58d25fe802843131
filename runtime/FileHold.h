//===- FileHold.h - Map part of a file again without opening it -----------===//
//
// The runtime keeps no descriptor, and a move, setuid or chroot can put the
// profile out of reach. But a mapping of one page can always be made longer. If
// it is the page before the part, it can be split off again for the next time.
//
//===----------------------------------------------------------------------===//

#ifndef XPGO_RUNTIME_FILEHOLD_H
#define XPGO_RUNTIME_FILEHOLD_H

#include "File.h"

namespace xpgo::runtime {

/// Like any mapping, it keeps the locks of the file that it was given.
class FileHold {
public:
  FileHold() = default;
  FileHold(const File &Open, char *Path, uint64_t Offset);
  void destroy();

  /// A shared mapping, or null. Under an emulator, a part that starts its file
  /// gives only one.
  char *map(size_t Size);
  /// Turns the mapping at \p Address into memory that no longer follows the
  /// file, with no update lost. It works only once.
  bool mapPrivateCopy(size_t Size, char *Address);

private:
  size_t Lead = 0; ///< From Shared to the part.
  char *Shared = nullptr;
  char *Private = nullptr;
};

} // namespace xpgo::runtime

#endif
