//===- ShardCounts.h - Add up one piece's counts --------------------------===//

#ifndef XPGO_PROFILE_SHARDCOUNTS_H
#define XPGO_PROFILE_SHARDCOUNTS_H

#include "Profile/RawLayout.h"

namespace xpgo {

struct Shard {
  const PieceImage &Image;
  /// What is to be subtracted, or null.
  const PieceImage *Baseline = nullptr;
};

/// Whether records that have no counts are added too. Once is enough.
enum class WithZeros : bool { No, Yes };

/// A function with a count that is impossible or cut off is left out.
void addShardCounts(const Shard &Counts, RawLayout &Layout, WithZeros Zeros,
                    FunctionTable &Table, Damage &Found);

} // namespace xpgo

#endif
