//===- Claims.h - Keep other processes out of a shard ---------------------===//
//
// A claim is a lock that a mapping keeps. So it needs no descriptor, which the
// program might close, and the kernel ends it however the process ends.
//
// On overlayfs, as in a container, a mapping holds the file underneath and not
// the one that was locked. There the lock and the mapping are of a device that
// the container's processes all see.
//
// A process that has dropped its rights shares one description of the file with
// its forks. Its lock there keeps out other runs, and one on the device keeps
// out the forks.
//
//===----------------------------------------------------------------------===//

#ifndef XPGO_RUNTIME_STORE_CLAIMS_H
#define XPGO_RUNTIME_STORE_CLAIMS_H

#include "PieceFile.h"

namespace xpgo::runtime {

class Claims {
public:
  /// Tries out the file system of \p Path, unless that has been done.
  void probe(const char *Path);

  enum Outcome : uint8_t {
    Taken,
    Busy,       ///< Another process has it.
    Impossible, ///< No claim can be kept here.
  };
  /// The claim lasts as long as a mapping of \p Open does, or \p Pin if it is
  /// set to a page.
  Outcome take(const PieceFile &Open, uint64_t Offset, char *&Pin) const;
  /// Whether a live process has any shard of the file.
  bool isAnyHeld(const PieceFile &Open) const;

private:
  enum : uint8_t { Unknown, InFile, InDevice, Nowhere } Place = Unknown;
};

} // namespace xpgo::runtime

#endif
