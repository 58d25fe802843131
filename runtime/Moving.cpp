//===- Moving.cpp - Take shards out of the file, and put them back --------===//
//
// Zeroing another thread's counters could not work: it may have loaded one, and
// be about to store it back. So a reset, a dump or a new name moves its shard.
//
// 1. Park: the same address becomes memory, and the place in the file is kept,
//    without the new counts.
// 2. Give the place up, unless it could not be taken again, as after setuid.
// 3. Return: the address is mapped from the file again, so live frames follow.
//    A running thread is recalled, and does that itself when it next checks for
//    its shard. Where an update is one instruction, a reset need not wait.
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

/// Its counts come along. Returns false if it stays in memory.
bool Runtime::bringToFile(Shard &Quiet) {
  if (Quiet.IsInFile)
    return true;
  restartUpdates(Quiet);
  Quiet.dropParentsCounts();
  bool MayMove = fileForShards() && (Quiet.Parked || reserveMappings()) &&
                 Quiet.collect(&Unsaved);
  Quiet.revive();
  if (!MayMove || !Quiet.moveToFile(File))
    return false;
  depositUnsaved();
  return true;
}

/// One that no thread is using, or null.
Shard *Runtime::findSpareInFile(const ShardLayout &Kind) {
  if (Shard *Idle = Owners.findIdle(/*InFile=*/true, Kind))
    return Idle;
  if (Shard *Idle = Owners.findIdle(/*InFile=*/false, Kind))
    return bringToFile(*Idle) ? Idle : nullptr;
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

/// Returns false if the file has no shard for it.
bool Runtime::renew(Shard &Shared) {
  // Even unused, it is where this process can still save.
  Shard *Spare = Shards.add(Shared.vacate());
  // Old frames may last for ever, and each reset reads what they count in.
  constexpr unsigned MaxRetired = 8;
  if (Shared.NumRetired == MaxRetired)
    return true;
  if (!Spare)
    Spare = findSpareInFile(*Shared.Layout);
  if (!Spare)
    return false;
  Renewal.run(Shared, *Spare);
  ++Shared.NumRetired;
  return true;
}

/// Returns false if the file has no shard for it.
bool Runtime::recall(Shard &Running, bool IsReset) {
  // Taken now, since the file may be out of reach when the thread comes.
  if (!Running.Parked && !(reserveMappings() && Running.keepPlace(File)))
    return false;
  bool WasRecalled = Running.holder().IsRecalled;
  Threads::recall(Running.holder());
  if (IsReset && UpdatesInOneStep && !IsEmulated) {
    // At its next check it waits for the lock, and so caches no old slot again.
    Running.clearCallCaches();
    if (Running.moveToFile(File) && !WasRecalled)
      Owners.endRecall(Running.holder());
  }
  return true;
}

void Runtime::answerRecall(Shard &Own) {
  Owners.endRecall(Own);
  bringToFile(Own);
  if (Own.Annex && !Own.Annex->IsOrphan)
    bringToFile(*Own.Annex);
}

/// Idle shards wait until a thread needs them.
void Runtime::returnToFile(bool IsReset) {
  if (!fileForShards())
    return;
  bool HasRoom = true; // Each search of a full file is slow.
  auto MayReturn = [&](const Shard &Each) {
    return !Each.IsInFile && Each.Use != Shard::Retired && !Each.IsOrphan &&
           (Each.Parked || (HasRoom && !Threads::isUnused(Each)));
  };
  for (Shard &Each : Shards)
    if (MayReturn(Each) && Threads::isQuiet(Each))
      HasRoom &= bringToFile(Each);
  // The counts so far get their room before running threads do.
  if (!depositUnsaved() && findSpareInFile(Unsaved.layout()))
    depositUnsaved();
  for (Shard &Each : Shards)
    if (MayReturn(Each) && !Threads::isQuiet(Each))
      HasRoom &=
          &Each.holder() == SharedShard ? renew(Each) : recall(Each, IsReset);
  // Only a mapping tells whether the file is later moved or deleted.
  if (!hasShardInFile())
    findSpareInFile(Layout);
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
