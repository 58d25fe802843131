//===- ShardPool.h - This build's pieces in a profile file ----------------===//
//
// A whole shard costs the size of the program. So past a budget, shards are
// covered ones, which cost what their threads touch.
//
// A process and its forks share one search for a free shard. Otherwise each
// child would walk past all the others' shards.
//
// 1. It starts at the shard that was claimed last, which a brief child has
//    given up again, and goes on to the end of the file.
// 2. There it starts over, if this round has served a claim for every 16
//    shards. So a claim looks at about 16 on average.
// 3. Otherwise it adds a shard. Few were free in this round, so the file grows
//    only by about 1/16 beyond the shards that are in use at once.
//
//===----------------------------------------------------------------------===//

#ifndef XPGO_RUNTIME_STORE_SHARDPOOL_H
#define XPGO_RUNTIME_STORE_SHARDPOOL_H

#include "Claims.h"
#include "MappedShard.h"

namespace xpgo::runtime {

/// It remembers one file between openings. Its methods need that file Ready,
/// and leave the cause of a failure in its state or in errno.
class ShardPool {
public:
  explicit ShardPool(const Layout &Shape) : Shape(&Shape) {}
  ~ShardPool() { searchAfresh(); }
  ShardPool(const ShardPool &) = delete;

  /// The most bytes of whole shards. A build gets one in any case.
  uint64_t Budget = 0;
  /// Whether a quarter of the free disk bounds that too.
  bool SparesDisk = false;
  Claims Holders;

  /// After this process has given up shards, or the file may have changed.
  void searchAfresh();

  /// Gives an empty file the fingerprints, and a first piece of that \p Role.
  bool fill(PieceFile &Open, Tag::RoleKind Role);
  /// A free shard or a new one. With \p Checks, damage makes the file Alien.
  MappedShard claim(PieceFile &Open, bool Checks);
  /// Gives \p Shard a baseline, and covers it.
  bool cover(PieceFile &Open, MappedShard &Shard);
  bool addToSum(PieceFile &Open, FunctionRef<void(Counts)> Add);
  /// Moves to \p Sum the counts of covered shards whose processes have ended,
  /// and makes those shards as good as new. Returns whether there were any.
  bool recycle(PieceFile &Open, Counts Sum);
  /// Whether nothing has counted in the file, which may be any.
  bool isUnused(PieceFile &Open) const;

private:
  /// How far a walk has come, and what it has passed of this build.
  struct Walk {
    Piece At;
    uint64_t NumShards = 0;
    uint64_t WholeBytes = 0;
    bool HasFingerprints = false;
  };

  /// It is in memory that forks share, and the file's lock guards it.
  struct Search {
    void moveTo(const Walk &Next);

    FileIdentity In;
    int Founder;
    bool HasCovered;    ///< Whether any of them has had a covered shard.
    uint64_t NumClaims; ///< In this round.
    Walk Place;
  };

  /// Null if there is no memory.
  Search *searchIn(const PieceFile &Open);
  bool isOurs(const Piece &Found) const;
  bool holdsCounts(const Piece &Found) const;
  void note(Walk &Current) const;
  bool advance(PieceFile &Open, Walk &Current) const;
  bool isWithinBudget(const PieceFile &Open, const Walk &Current) const;
  bool addFingerprints(PieceFile &Open, Walk &Current) const;
  bool add(PieceFile &Open, Walk &Current, Tag::RoleKind Role,
           bool IsWhole) const;
  MappedShard map(PieceFile &Open, const Piece &Found, char *Pin) const;
  void renew(PieceFile &Open, const MappedShard &Drained) const;

  const Layout *Shape;
  Search *Shared = nullptr;
};

} // namespace xpgo::runtime

#endif
