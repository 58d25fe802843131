//===- ShardPool.h - This build's pieces in a profile file ----------------===//
//
// A whole shard costs the size of the program. So past a budget, shards are
// covered ones, which cost what their threads touch.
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
  ~ShardPool() { forgetFile(); }
  ShardPool(const ShardPool &) = delete;

  /// The most bytes of whole shards. A build gets one in any case.
  uint64_t Budget = 0;
  /// Whether a quarter of the free disk bounds that too.
  bool SparesDisk = false;
  Claims Holders;

  void forgetFile();
  /// After this process has given up shards.
  void searchAfresh() { SearchedIn = {}; }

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
  /// Whether nothing has counted in the file or is about to.
  bool isUnused(PieceFile &Open);

private:
  /// How far a walk has come, and what it has passed of this build.
  struct Walk {
    Piece At;
    uint64_t WholeBytes = 0;
    bool HasFingerprints = false;
  };

  /// What a process and its forks know of one file. Without it, each child
  /// would walk past all the others' shards. The file's lock guards it.
  struct Family {
    FileIdentity In;
    int Founder;
    bool HasCovered;
    Walk Turn; ///< It goes round the file, to find shards that were given up.
    Walk Last; ///< The furthest that any has come.
  };

  Family *familyIn(const PieceFile &Open) const;
  void remember(const PieceFile &Open, const Walk &Current);
  bool isOurs(const Piece &Found) const;
  bool holdsCounts(const Piece &Found) const;
  void note(Walk &Current) const;
  bool advance(PieceFile &Open, Walk &Current) const;
  Walk resume(const PieceFile &Open) const;
  bool isWithinBudget(const PieceFile &Open, const Walk &Current) const;
  bool addFingerprints(PieceFile &Open, Walk &Current) const;
  bool add(PieceFile &Open, Walk &Current, Tag::RoleKind Role,
           bool IsWhole) const;
  MappedShard map(PieceFile &Open, const Piece &Found, char *Pin) const;
  void renew(PieceFile &Open, const MappedShard &Drained) const;

  const Layout *Shape;
  /// A search for a free shard goes on after the last that this process took.
  /// The family's turn alone would skip free ones, and the file would grow.
  Walk Searched;
  FileIdentity SearchedIn;
  Family *Forks = nullptr;
};

} // namespace xpgo::runtime

#endif
