//===- Renaming.cpp - Take the process's counts to another file -----------===//
//
// The counts go into the new file before they leave the old one, in case of a
// kill. They leave even if that fails: later, the old file may be another's.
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
  bool HasEntered = File.tryQuietly([&] { enterFile(IsOther); });
  if (IsOther && WritesFile)
    File.deleteFormerIfUnused();
  // The old file may have had the name of a folder, or the disk's last room.
  if (!HasEntered)
    enterFile(/*IsOther=*/false);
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
  }
  collectFromMemory();
  returnToFile(/*IsReset=*/false);
  for (Shard &Each : Shards)
    Each.withdrawLeftCounts();
}

} // namespace xpgo::runtime
