//===- Shard.h - One set of counters, in the file or in memory ------------===//
//
// A shard of the file also holds earlier runs. So it has a *mark*, a copy of
// its values at some moment, and its *new* counts are those beyond the mark:
// the ones that a reset drops, and that a new name takes along.
//
// Nothing but its own thread ever changes a count of a running shard, since
// that thread may be about to store one back. To take counts from such a shard,
// it is *isolated*: covered, and given a baseline that is kept equal to its
// mark. Readers then see only its new counts, and the mark can move on.
//
//===----------------------------------------------------------------------===//

#ifndef XPGO_RUNTIME_PROCESS_SHARD_H
#define XPGO_RUNTIME_PROCESS_SHARD_H

#include "../Store/ProfileFile.h"
#include "Mark.h"

namespace xpgo::runtime {

class Shard;

/// What Threads keeps in each shard.
struct ThreadLink {
  uintptr_t Owner = 0; ///< The descriptor of the shard's thread.
  format::ThreadSlot *Slot = nullptr;
  Shard *NextOfSameHash = nullptr;
};

class Shard {
public:
  enum UseKind : uint8_t {
    Vacant,    ///< It has no counts of this process.
    Spare,     ///< No thread has had it, so it can move to another address.
    Idle,      ///< Its thread has ended.
    Owned,     ///< By one thread.
    Shared,    ///< By all threads, for atomic and relaxed counters.
    Inherited, ///< From the parent's thread, which may have come along.
  };

  /// \p Caches is cachesSize() of zeroed pages.
  Shard(const Layout &Shape, ProfileFile &File, char *Caches, Shard *Next)
      : Next(Next), Shape(Shape), File(File), Caches(Caches), Marked(Shape) {}
  static size_t cachesSize(const Layout &Shape);
  static void *operator new(size_t, Shard *Place) { return Place; }
  /// Unmaps it. No code may be able to count in it any more.
  void destroy();

  Shard *next() const { return Next; }
  ThreadLink &link() { return Link; }

  Counts live() const { return {Shape, Bytes}; }
  const format::Distances &distances() const { return Distances; }
  /// For the runtime's own cache, which follows those of the call sites.
  void *foreignCache() const;
  /// After its sites have changed, or what their targets' addresses mean.
  void clearCaches() const;

  UseKind use() const { return Use; }
  bool hasCounts() const { return Use != Vacant && Use != Inherited; }
  void keepSpare() { Use = Spare; }
  void keepIdle() { Use = Idle; }
  void assign() { Use = Owned; }
  void share() { Use = Shared; }
  /// In the child of a fork: an Owned shard is Inherited, until disown().
  void leaveToParent();
  void disown() { Use = Vacant; }

  /// Whether a thread could be in the middle of an update, when last asked.
  bool isRunning() const { return IsRunning; }
  void noteRunning(bool Is) { IsRunning = Is; }
  /// Whether it is in a file that the profile's name no longer leads to.
  bool isAway() const { return IsAway; }
  void noteAway() { IsAway = isInFile(); }
  /// Whether it has counts in the file that the name does lead to.
  bool isAtHome() const { return hasCounts() && isInFile() && !IsAway; }
  bool isWholeAtHome() const { return isAtHome() && !isCovered(); }

  bool hasAddress() const { return Bytes != nullptr; }
  unsigned numMappings() const {
    return isInFile() + Marked.hasMemory() + !!Place.Baseline + !!Place.Pin;
  }
  bool isInFile() const { return Place.Bytes != nullptr; }
  bool isCovered() const { return Place.IsCovered; }
  bool isMarked() const { return Marked.isKnown(); }
  bool isIsolated() const { return IsIsolated; }
  const MappedShard &place() const { return Place; }

  // These four drop its counts, and keep its address if it has one, since
  // frames hold that. No thread may be counting in it.

  /// If \p Claimed is null or cannot be moved here, it is left in memory.
  /// Returns false if there is none of that either.
  bool moveTo(MappedShard Claimed);
  /// The same with the place, counts and mark of \p Donor, a Spare.
  void takeOver(Shard &Donor);
  /// Leaves its place to \p Keeper, which has no address. False if it cannot.
  bool handOver(Shard &Keeper);
  void vacate();

  // A null Sum drops the counts. Those that return a bool say whether there
  // were any.

  /// Sets the mark, unless it has one. Until then, earlier runs look new.
  void ensureMark();
  bool copyNew(Counts Sum);
  /// Copies the new counts, and moves the mark past them.
  bool collectNew(Counts Sum);
  /// Takes the new counts out. No thread may be counting in it.
  void rewind();
  /// Takes what is not new out of a covered shard, and isolates it. Without a
  /// baseline no thread may be counting in it, and nothing may be new.
  void drain(Counts Sum);
  bool cover() { return File.cover(Place); }
  void mute(bool IsToMute) const;

  /// Bits cannot be subtracted, so those of the mark would hide new ones.
  bool hasMarkedBits();
  void moveMarkedBits(Counts Sum);

private:
  Counts baseline() const { return {Shape, Place.Baseline}; }
  bool run(Counts Now, Counts Before, Counts Sum, Transfer::Settling) const;
  void forgetPlace();
  void takePlaceOf(Shard &Donor, char *Mapping);

  UseKind Use = Vacant;
  bool IsAway = false;
  bool IsRunning = false;
  Shard *Next;
  ThreadLink Link;
  const Layout &Shape;
  ProfileFile &File;
  char *Caches;
  char *Bytes = nullptr;
  Mark Marked;
  MappedShard Place;
  format::Distances Distances = {};
  bool IsIsolated = false;
};

} // namespace xpgo::runtime

#endif
