//===- Snapshot.h - A shard's counts at one moment, packed ----------------===//
//
// Every run takes one of the shard that it inherits from earlier runs. Fresh
// pages are what that costs, so only the words that are not zero are kept, as
// ULEB128 pairs: the distance from the last such word, and the value.
//
//===----------------------------------------------------------------------===//

#ifndef XPGO_RUNTIME_SNAPSHOT_H
#define XPGO_RUNTIME_SNAPSHOT_H

#include "Counts.h"

namespace xpgo::runtime {

/// It starts with no counts, and must be destroyed.
class Snapshot {
public:
  /// These two return false, and change nothing, if there is no memory. Nothing
  /// may be writing to \p Source.
  bool take(Counts Source);
  bool assign(const Snapshot &Other);
  void destroy();

  /// A kill leaves each count, and each site's total, at least at its old
  /// value. Bitmaps are cleared.
  void restore(Counts Shard) const;

private:
  uint8_t *Bytes = nullptr;
  size_t Size = 0;
  size_t Capacity = 0;
};

} // namespace xpgo::runtime

#endif
