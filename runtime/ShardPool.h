//===- ShardPool.h - This build's shards in an open profile ---------------===//

#ifndef XPGO_RUNTIME_SHARDPOOL_H
#define XPGO_RUNTIME_SHARDPOOL_H

#include "Counts.h"
#include "ShardFile.h"

namespace xpgo::runtime {

/// Its methods need the state Ready, and set errno when they fail.
class ShardPool : public ShardFile {
public:
  using ShardFile::ShardFile;

  /// Gives an empty file its fingerprints and its first shard.
  bool fill();
  /// Locks a free shard of that \p Kind after \p Found, which must be this
  /// build's or empty, or adds one if the file stays within \p Budget.
  bool claim(const ShardLayout &Kind, uint64_t Budget, Piece &Found);
  /// Copies a shard's bitmaps to where no run counts.
  bool keepBits(Span<uint8_t> Bits);
  bool add(Counts More);
  /// Whether nothing has counted in the file or is about to.
  bool isUnused();

private:
  bool introduceBuild();
  bool addEmpty(const ShardLayout &Kind, Tag::RoleKind Role, Piece &Added);
  bool lockFree(const ShardLayout &Kind, uint64_t Budget, Piece &Found);
  bool moveOldBits(const ShardLayout &Kind, const Piece &Found);
  Counts readShard(const ShardLayout &Kind, const Piece &Found) const;
  bool writeSplitSites(Counts Shard, const Piece &Found) const;
  bool writeShard(Counts Shard, const Piece &Found) const;
};

} // namespace xpgo::runtime

#endif
