//===- ShardSupply.cpp - Find a thread a shard, in the file if it can -----===//

#include "ShardSupply.h"
#include "Binary.h"
#include <errno.h>

namespace xpgo::runtime {

/// By default Linux gives a process 65,530 mappings, and the program needs
/// some.
static bool hasMappingsToSpare(Process &Shared) {
  constexpr uint32_t MaxMappings = 48'000, ShardsBetweenCounts = 256;
  if (Shared.ShardsUntilCount) {
    --Shared.ShardsUntilCount;
    return true;
  }
  uint32_t InUse = 0;
  forEachLoadedBinary(Shared, [&](Binary &Each) {
    for (const Shard &Counted : Each.Shards)
      InUse += Counted.numMappings();
  });
  Shared.ShardsUntilCount = InUse < MaxMappings ? ShardsBetweenCounts : 0;
  return InUse < MaxMappings;
}

MappedShard ShardSupply::claim(bool Checks) {
  if (hasMappingsToSpare(Shared))
    return File.claim(Checks);
  Shared.Said.say(
      Warnings::InMemory, "the counts for ", File.name().spelling(),
      " stay in memory until exit: ", "the process has too many mappings",
      "; instrument fewer libraries, or use fewer threads");
  return {};
}

bool ShardSupply::mark(Shard &InFile, Counts NewCounts) {
  bool HasGained = false;
  if (InFile.isMarked() || NewCounts)
    HasGained = InFile.collectNew(NewCounts);
  else
    InFile.ensureMark();
  if (IsControlled && InFile.hasMarkedBits())
    File.addToSum([&](Counts Sum) { InFile.moveMarkedBits(Sum); });
  return HasGained;
}

Shard *ShardSupply::inFile(bool MayMove) {
  if (Shard *Found = Shards.find([](Shard &Each) {
        return Each.use() == Shard::Spare && Each.isAtHome();
      }))
    return Found;
  Shard *New = Shards.findOrMakeVacant(MayMove);
  MappedShard Claimed = New ? claim(/*Checks=*/true) : MappedShard();
  if (!Claimed.Bytes)
    return nullptr;
  New->moveTo(Claimed);
  if (MayMove)
    New->keepSpare();
  if (New->place().HasEarlierCounts)
    mark(*New);
  return New;
}

Shard *ShardSupply::inMemory() {
  Shard *New = Shards.findOrMakeVacant(/*MayMove=*/false);
  if (!New || !New->moveTo({})) {
    File.complain(ENOMEM);
    return nullptr;
  }
  return New;
}

void ShardSupply::renewInChild(Shard &Own, bool WantsFile) {
  // Checking and marking a whole shard cost its size, which is too much for a
  // large program's child, unless that has a use for the mark.
  constexpr size_t Small = 1 << 20;
  bool Marks = Shape.size() <= Small || IsControlled;
  MappedShard Claimed = WantsFile ? claim(/*Checks=*/Marks) : MappedShard();
  // After setuid or chroot, the parent's shard is the only way into the file.
  bool Shares =
      WantsFile && !Claimed.Bytes && Own.isWholeAtHome() && !File.canOpen();
  if (!Shares)
    Own.moveTo(Claimed);
  if ((Shares || Own.place().HasEarlierCounts) && (Marks || Own.isCovered()))
    mark(Own);
}

} // namespace xpgo::runtime
