//===- Shard.h - A set of counters, in the file or in memory --------------===//

#ifndef XPGO_RUNTIME_SHARD_H
#define XPGO_RUNTIME_SHARD_H

#include "CallSites.h"
#include "ProfileFile.h"

namespace xpgo::runtime {

/// Its bytes are in one of three states: in the file, in memory with a place
/// kept in the file (Parked), or just in memory. Use says who counts in them.
struct ShardMemory {
  Counts Contents;
  /// What Contents held before this process's new counts.
  Snapshot Baseline;
  /// One for each call site, followed by as many Inherited, and the hints.
  format::CallCache *Caches = nullptr;
  format::Distances Distances = {};
  FilePlace Place;
  FileHold Hold;
  /// Its place in the file, kept while it counts in memory.
  Counts Parked;
  bool IsInFile = false;
  /// In memory, but truncating the file would still take its pages away.
  bool IsPrivateCopy = false;
};

/// Frames hold a shard's address, so it keeps it wherever its bytes move.
struct Shard : ShardMemory {
  enum UseKind : uint8_t {
    Idle,
    Running,
    Exiting, ///< Its thread has begun to end, and may run a little more.
    Shared,  ///< By the threads, for atomic and relaxed counters.
    Annexed, ///< By another shard, for call sites whose targets it cannot name.
    Retired, ///< It was shared, and older frames still count here.
  };

  /// A shard in \p File, if that is not null and has one, or else in memory.
  static Shard *create(const ShardLayout &Layout, ProfileFile *File);
  static Shard *createInFile(const ShardLayout &Layout, ProfileFile &File);
  void destroy();

  /// Adds the counts that are new since the last time to \p Sum, which is made
  /// if need be. With no \p Sum they are dropped. Returns false, and does
  /// nothing, if there is no memory.
  /// A shard in the file must give that as \p Keeper, where its bitmaps stay.
  bool collect(Counts *Sum, ProfileFile *Keeper = nullptr);
  /// The same for \p Now, a copy of Contents, but it clears no bitmap.
  bool rebase(Counts Now, Counts *Sum);
  /// Zeroes the new counts. No other thread may be using it.
  void dropNewCounts();
  /// Like collect(), but they stay new.
  bool peek(Counts &Sum) const;
  /// Keeps the new counts, takes them out of the file, and keeps its place
  /// there. If \p MayLoseMoment, what a running thread counts meanwhile is
  /// dropped, but nothing then depends on the file's length.
  void park(bool MayLoseMoment);
  /// Like park(), but the new counts stay in the file too until they are
  /// withdrawn, and there is no place to return to.
  void leaveFile(bool MayLoseMoment);
  void withdrawLeftCounts();
  /// For a shard in memory to return to. False if the file has none.
  bool keepPlace(ProfileFile &File);
  void giveUpPlace();
  /// Hands a kept place to a new shard. Null if there is none.
  Shard *vacate();
  /// Drops the new counts, and returns to a kept place or takes one. No update
  /// in the program's own code may be half made.
  bool moveToFile(ProfileFile &File);
  /// In the child of a fork. It costs nothing more unless it is counted in.
  void orphan();
  /// Leaves zeros, since frames hold its address. The old mapping would keep
  /// the parent's lock.
  void dropParentsCounts();
  void revive();
  /// Like Counts::addName, but a kill cannot leave the header half written.
  bool addName(const ForeignFunction &Function, ProfileFile &File);
  /// Adds \p More, and its names in that way. No other thread may be using it.
  void add(Counts More, ProfileFile &File);
  bool isRecalled() const {
    return __atomic_load_n(&IsRecalled, __ATOMIC_RELAXED);
  }
  Shard &holder() { return *(AnnexOf ? AnnexOf : this); }
  const Shard &holder() const { return *(AnnexOf ? AnnexOf : this); }
  /// After the call sites changed, or what their targets' addresses mean.
  void clearCallCaches() const;

  format::CallCache &callCache(const format::FunctionRecord &Function,
                               uint32_t Site) const {
    return Caches[Layout->offsetOf(Function, format::Caches) / sizeof(*Caches) +
                  Site];
  }
  Inherited &inheritedOf(const format::CallCache &Cache) const {
    return reinterpret_cast<Inherited *>(
        Caches + numCallSites(*Layout))[&Cache - Caches];
  }
  ForeignFunction findForeign(uint32_t Id) const {
    auto *Hints = reinterpret_cast<uint32_t *>(
        &inheritedOf(Caches[numCallSites(*Layout)]));
    return Contents.findForeign(Id, {Hints, Hints + numHints(*Layout)});
  }

  const ShardLayout *Layout = nullptr;
  /// As a fork left it: first the parent's, then zeros without even a header.
  bool IsOrphan = false;
  bool HasParentsCounts = false;
  Shard *Annex = nullptr;
  Shard *AnnexOf = nullptr;

  UseKind Use = Idle;
  uint8_t NumRetired = 0; ///< How often it has been given new bytes.
  /// Its thread is to bring it back to the file.
  bool IsRecalled = false;
  pthread_t Thread = {};
  pid_t ThreadId = 0;
  format::ThreadShard *ThreadLocalCopy = nullptr;
  format::ThreadSlot *Slot = nullptr;
  Shard *Next = nullptr;
  Shard *NextOfSameHash = nullptr; ///< Of its thread.

private:
  static size_t numCallSites(const ShardLayout &Layout) {
    return Layout.records().extent(format::Caches).Size /
           sizeof(format::CallCache);
  }
  static size_t numHints(const ShardLayout &Layout) {
    return 2 * Layout.room();
  }
  static size_t cachesSize(const ShardLayout &Layout);
  static Shard *around(const ShardLayout &Layout, Counts Contents);
  static Shard *around(const ShardLayout &Layout, MappedShard Mapped);
  void adopt(const MappedShard &Mapped);
  bool replaceWithCopy() const;
  bool moveToMemory(bool MayLoseMoment);
  MappedShard unpark(char *Address);
  bool addNewCounts(Counts Now, Counts &Sum) const;

  MappedShard Left; ///< By leaveFile().
};

/// It only grows, so it can be walked without the lock.
class ShardList {
public:
  struct Iterator {
    Shard *Current;
    Shard &operator*() const { return *Current; }
    void operator++() { Current = Current->Next; }
    bool operator==(const Iterator &) const = default;
  };
  Iterator begin() const { return {__atomic_load_n(&First, __ATOMIC_ACQUIRE)}; }
  static Iterator end() { return {}; }

  /// Passes null through.
  Shard *add(Shard *New) {
    if (New) {
      New->Next = First;
      __atomic_store_n(&First, New, __ATOMIC_RELEASE);
    }
    return New;
  }

  /// Only when no other thread can be walking it.
  Shard *takeAll() {
    Shard *All = First;
    First = nullptr;
    return All;
  }

private:
  Shard *First = nullptr;
};

} // namespace xpgo::runtime

#endif
