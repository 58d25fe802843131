//===- Moving.cpp - Take shards out of the file, and put them back --------===//
//
// Zeroing another thread's counters could not work: it may have loaded one, and
// be about to store it back. So a reset, a dump or a new name moves its shard.
//
// 1. Park: the same address becomes memory, and the place in the file is kept,
//    without the new counts.
// 2. Give the place up, unless it could not be taken again, as after setuid.
// 3. Return. A quiet shard is mapped from the file again. A running thread gets
//    other bytes at its next function; its old frames keep the retired ones.
//
//===----------------------------------------------------------------------===//

#include "Runtime.h"

namespace xpgo::runtime {

/// A shard in the file takes four mappings, and by default Linux gives a
/// process 65,530. Shards in memory merge into few. A binary takes no more than
/// it leaves, so that those that come later get some.
bool Runtime::reserveMappings() {
  constexpr uint32_t MaxInProcess = 6144;
  uint32_t Own = 0;
  for (const Shard &Each : Shards)
    Own += Each.IsInFile || Each.Parked || Each.Use == Shard::Retired;
  uint32_t All = Own;
  forEachPeer([&](const Peer &Other) {
    All += __atomic_load_n(&Other.NumMappedShards, __ATOMIC_RELAXED);
  });
  bool MayAdd = !Own || All + Own < MaxInProcess;
  __atomic_store_n(&__xpgo_peer.NumMappedShards, Own + MayAdd,
                   __ATOMIC_RELAXED);
  return MayAdd;
}

Shard *Runtime::addShardInFile(const ShardLayout &Kind) {
  return fileForShards() && reserveMappings()
             ? Shards.add(Shard::createInFile(Kind, File))
             : nullptr;
}

void Runtime::giveUpPlaces() {
  for (Shard &Each : Shards)
    if (Each.Parked && (File.canOpen(Each.Place) || File.hasLost(Each.Place)))
      Each.giveUpPlace();
  File.searchAfresh();
}

void Runtime::reuseRetiredShards() {
  for (Shard &Each : Shards) {
    if (Each.Use == Shard::Retired && Each.ThreadId &&
        !threadIsAlive(Each.ThreadId)) {
      Each.Use = Shard::Idle;
      RetiredBytes -= Each.Layout->size();
    }
  }
}

/// Returns false if the file has no shard for it.
bool Runtime::renew(Shard &InUse) {
  // Even unused, it is where this process can still save.
  Shard *Spare = Shards.add(InUse.vacate());
  // Old frames may last as long as their thread. A program that resets again
  // and again must not run out of mappings.
  constexpr unsigned MaxRetiredPerThread = 8;
  if (InUse.Use == Shard::Exiting || InUse.NumRetired == MaxRetiredPerThread ||
      RetiredBytes >= File.budget())
    return true;
  if (!Spare)
    Spare = Owners.findIdle(/*InFile=*/true, *InUse.Layout);
  if (!Spare)
    Spare = addShardInFile(*InUse.Layout);
  if (!Spare)
    return false;
  RetiredBytes += InUse.Layout->size();
  Renewal.run(InUse, *Spare);
  ++InUse.NumRetired;
  return true;
}

/// The counts of the shards in memory must have been collected.
void Runtime::returnToFile() {
  if (!fileForShards())
    return;
  bool HasRoom = true; // Each search of a full file is slow.
  auto MayReturn = [&](const Shard &Each) {
    return !Each.IsInFile && Each.Use != Shard::Retired && !Each.IsOrphan &&
           (HasRoom || Each.Parked);
  };
  for (Shard &Each : Shards) {
    if (!MayReturn(Each) || !Threads::isQuiet(Each))
      continue;
    // Its thread may have ended only now.
    if (Each.Use != Shard::Exiting || Each.collect(&Unsaved))
      HasRoom &= (Each.Parked || reserveMappings()) && Each.moveToFile(File);
  }
  HasRoom = true;
  for (Shard &Each : Shards)
    if (MayReturn(Each) && !Threads::isQuiet(Each))
      HasRoom &= renew(Each);
  // Only a mapping tells whether the file is later moved or deleted.
  if (!hasShardInFile())
    addShardInFile(Layout);
}

bool Runtime::hasShardInFile() const {
  for (const Shard &Each : Shards)
    if (Each.IsInFile)
      return true;
  return false;
}

/// For when every shard in the file has a thread that is running. One of those
/// counts in memory from now on.
bool Runtime::freeShardInFile() {
  for (Shard &Each : Shards) {
    Each.park(/*MayLoseMoment=*/false);
    if (Each.Parked)
      return Shards.add(Each.vacate()) && Each.collect(&Unsaved);
  }
  return false;
}

} // namespace xpgo::runtime
