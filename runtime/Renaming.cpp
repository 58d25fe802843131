//===- Renaming.cpp - Take the process's counts to another file -----------===//
//
// The old file keeps the counts until the new one has them, so that they are
// not lost to a kill, or if the new one cannot be written.
//
//===----------------------------------------------------------------------===//

#include "Runtime.h"

namespace xpgo::runtime {

template <typename Name> void Runtime::changeFile(Name Chosen) {
  Exclusive Held(*this);
  IsControlled = true;
  giveUpPlaces();
  bool IsOther = File.choose(Chosen);
  protectFromStockRuntimes();
  enterFile(IsOther);
}

void Runtime::rename(const char *Pattern) { changeFile(Pattern); }

void Runtime::redirect(int Descriptor) { changeFile(Descriptor); }

/// A program that moves its profile away and writes again expects a new one.
void Runtime::followName() {
  bool IsLost = false;
  for (Shard &Each : Shards)
    IsLost |= Each.IsInFile && File.hasLost(Each.Place);
  if (IsLost)
    enterFile(/*IsOther=*/true);
}

void Runtime::enterFile(bool IsOther) {
  if (IsOther) {
    // Running threads then wait for the lock, and do not count on in memory.
    for (Shard &Each : Shards)
      if (Each.IsInFile && Each.Use != Shard::Shared && !Each.AnnexOf &&
          !Threads::isQuiet(Each))
        Threads::recall(Each);
    for (Shard &Each : Shards)
      Each.leaveFile(/*MayLoseMoment=*/Threads::isQuiet(Each));
    Unsaved.absorb(Saved);
    IsMoving = true;
  }
  collectFromMemory();
  returnToFile(/*IsReset=*/false);
  bool HasLeftCounts = false;
  for (const Shard &Each : Shards)
    HasLeftCounts |= Each.hasLeftCounts();
  if (!HasLeftCounts)
    finishMove();
}

/// Once Unsaved is in the file, or has been dropped.
void Runtime::finishMove() {
  if (!IsMoving)
    return;
  IsMoving = false;
  for (Shard &Each : Shards)
    Each.withdrawLeftCounts();
  if (WritesFile)
    File.deleteFormerIfUnused();
}

} // namespace xpgo::runtime
