//===- MappedShard.h - A shard of the file that this process has ----------===//

#ifndef XPGO_RUNTIME_STORE_MAPPEDSHARD_H
#define XPGO_RUNTIME_STORE_MAPPEDSHARD_H

#include "../Counts/Transfer.h"
#include "../Platform/File.h"

namespace xpgo::runtime {

struct MappedShard {
  char *Bytes = nullptr;    ///< Null if there is none.
  char *Baseline = nullptr; ///< What readers subtract, if it has that.
  char *Pin = nullptr;      ///< See Claims::take.
  FileIdentity In;
  uint64_t Offset = 0;
  bool IsCovered = false;
  bool HasEarlierCounts = false;

  /// Unmaps all three, which ends the claim.
  void release(const Layout &Shape);

  /// Runs \p Step on the parts that are no holes in \p Open, or on all if that
  /// is not its file. Returns whether it found anything.
  bool transfer(Transfer Step, const Layout &Shape, const File &Open) const;
};

} // namespace xpgo::runtime

#endif
