//===- Saving.cpp - Put counts in the file, and take them back ------------===//
//
// A shard in the file also holds earlier runs, so "this process's counts" are
// what a shard has beyond its baseline.
//
//===----------------------------------------------------------------------===//

#include "Runtime.h"
#include <errno.h>

namespace xpgo::runtime {

bool Runtime::collectSections(Counts *Sum) {
  if (!HasCountedInSections && !SharedShard &&
      !Layout.records().stockRecords().size())
    return true;
  Shard Sections;
  Sections.Layout = &Layout;
  Sections.Contents = Counts::makeBlank(Layout);
  if (!Sections.Contents)
    return false;
  Sections.Contents.readSections();
  Sections.Baseline = SectionsBaseline;
  bool Done = Sections.rebase(Sections.Contents, Sum);
  if (Done) {
    Sections.Contents.dropSectionBitmaps();
    Early.collect(Sum ? *Sum : Counts(), Functions);
  }
  SectionsBaseline = Sections.Baseline;
  Sections.Contents.destroy();
  return Done;
}

bool Runtime::collectFromMemory() {
  bool Done = collectSections(&Unsaved);
  for (Shard &Each : Shards)
    if (!Each.IsInFile)
      Done &= Each.collect(&Unsaved);
  if (!Done)
    File.complain(ENOMEM);
  return Done;
}

/// Moves Unsaved into a shard of this process, where a reset can still drop it.
bool Runtime::depositUnsaved(bool MayDropNames) {
  if (!Unsaved)
    return true;
  for (Shard &Each : Shards) {
    if (Each.IsInFile && Threads::isQuiet(Each) &&
        (MayDropNames || !Each.Contents.needsAnnexFor(Unsaved))) {
      restartUpdates(Each);
      Each.add(Unsaved, File);
      Unsaved.destroy();
      return true;
    }
  }
  return false;
}

bool Runtime::addUnsavedToFile() {
  if (Unsaved && !File.add(Unsaved))
    return false;
  Saved.absorb(Unsaved);
  return true;
}

bool Runtime::save() {
  for (Shard &Each : Shards) {
    if (Each.IsInFile && !File.holds(Each.Place) &&
        mapsDeletedFile(Each.Contents.bytes())) {
      Each.IsInFile = false;
      Unsaved.absorb(Saved);
    }
  }
  bool Collected = collectFromMemory();
  if (Unsaved && hasShardInFile() && Unsaved.isEmpty())
    Unsaved.destroy();
  // Depositing still works when the program has lost the right to open files.
  return (depositUnsaved() || addUnsavedToFile() ||
          depositUnsaved(/*MayDropNames=*/true) ||
          (freeShardInFile() && depositUnsaved(/*MayDropNames=*/true))) &&
         Collected;
}

bool Runtime::write() {
  Exclusive Held(*this);
  IsControlled = true;
  if (IsDumped)
    return true;
  followName();
  bool Done = save();
  for (Shard &Each : Shards)
    if (Each.IsInFile)
      Done &= Each.collect(&Saved, &File);
  return Done;
}

void Runtime::stopWriting() {
  Exclusive Held(*this);
  IsControlled = IsDumped = true;
  // Places are kept in case the file goes out of reach, but no idle ones that
  // other processes could use.
  bool HasPlace = false;
  for (Shard &Each : Shards) {
    Each.park(/*MayLoseMoment=*/true);
    if (Each.Parked && HasPlace && Threads::isUnused(Each) &&
        File.canOpen(Each.Place))
      Each.giveUpPlace();
    HasPlace |= static_cast<bool>(Each.Parked);
  }
}

bool Runtime::dump() {
  Exclusive Held(*this);
  bool Done = write();
  stopWriting();
  return Done;
}

void Runtime::startWriting() {
  Exclusive Held(*this);
  WritesFile = true;
}

void Runtime::reset() {
  Exclusive Held(*this);
  IsControlled = true;
  IsDumped = false;
  Unsaved.destroy();
  Saved.destroy();
  collectSections(nullptr);
  for (Shard &Each : Shards) {
    if (Each.IsInFile && (!Threads::isQuiet(Each) || File.hasLost(Each.Place)))
      Each.park(/*MayLoseMoment=*/true);
    if (Each.IsInFile) {
      restartUpdates(Each);
      Each.dropNewCounts();
    } else {
      Each.collect(nullptr);
    }
  }
  giveUpPlaces();
  returnToFile(/*IsReset=*/true);
}

} // namespace xpgo::runtime
