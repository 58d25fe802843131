//===- Recorder.cpp - Keep, drop and move this process's counts -----------===//

#include "Recorder.h"
#include "../Platform/Mappings.h"
#include <errno.h>

namespace xpgo::runtime {

/// After a dump, a file that no thread counts in may have been truncated.
bool Recorder::canRead(const Shard &Each) const {
  return Each.hasCounts() && !(IsStopped && Each.use() == Shard::Spare);
}

//===----------------------------------------------------------------------===//
// Starting, threads and forks
//===----------------------------------------------------------------------===//

Shard *Recorder::start() {
  Shard *First = takeShard();
  if (!First)
    return nullptr;
  First->keepIdle();
  if (First->isWholeAtHome() && File.recycle(First->live()))
    Supply.mark(*First);
  gather();
  deposit();
  return First;
}

Shard *Recorder::takeShard() {
  Shard *Taken = RecordsInFile ? Supply.inFile(/*MayMove=*/false) : nullptr;
  if (!Taken || !IsStopped)
    return Taken ? Taken : Supply.inMemory();
  // It is for after the next reset.
  bool IsMuted = false;
  File.addToSum([&](Counts Sum) {
    IsMuted = Taken->cover();
    if (IsMuted) {
      Taken->drain(Sum);
      Taken->mute(true);
    }
  });
  return IsMuted ? Taken : Supply.inMemory();
}

void Recorder::leaveToParent() {
  Unsaved.clear();
  Written.clear();
  Loose.dropRecent();
  if (Shard *Shared = Shards.find(
          [](const Shard &Each) { return Each.use() == Shard::Shared; }))
    renewInChild(*Shared);
}

void Recorder::renewInChild(Shard &Own) {
  Supply.renewInChild(Own, isRecording());
}

//===----------------------------------------------------------------------===//
// Dropping counts
//===----------------------------------------------------------------------===//

void Recorder::isolateRunning() {
  auto Needs = [](const Shard &Each) {
    return Each.isAtHome() && Each.isRunning() && !Each.isIsolated();
  };
  // Under %c, llvm-profdata must see every shard at all times.
  if (File.isContinuous() || !Shards.find(Needs) || !File.canOpen())
    return;
  File.addToSum([&](Counts Sum) {
    for (Shard &Each : Shards)
      if (Needs(Each) && Each.cover())
        Each.drain(Sum);
  });
}

void Recorder::dropNewCounts() {
  Unsaved.clear();
  Loose.moveTo({});
  isolateRunning();
  for (Shard &Each : Shards) {
    if (!canRead(Each))
      continue;
    if (Each.isIsolated() || (Each.isRunning() && !Each.isInFile()))
      Each.collectNew({});
    else // If it is running, the one count that it is updating may survive.
      Each.rewind();
    if (Each.isIsolated())
      Each.drain({});
  }
}

void Recorder::stop() {
  dropNewCounts();
  IsStopped = true;
  for (Shard &Each : Shards) {
    if (!Each.hasCounts() || !Each.isInFile())
      continue;
    if (Each.isRunning()) {
      if (Each.isIsolated())
        Each.mute(true);
    } else if (Each.use() == Shard::Idle) {
      Each.vacate();
    } else if (Each.use() != Shard::Spare) {
      // Its place is kept, in case the file is out of reach by the next reset.
      Shard *Keeper =
          Each.isAway() ? nullptr : Shards.findOrMakeVacant(/*MayMove=*/true);
      if (!Keeper || !Each.handOver(*Keeper))
        Each.moveTo({});
    }
  }
  File.searchAfresh();
}

void Recorder::reset() {
  Written.clear();
  dropNewCounts();
  for (Shard &Each : Shards) {
    if (IsStopped && Each.use() == Shard::Spare && File.canOpen())
      Each.vacate();
    if (IsStopped && Each.hasCounts() && Each.isIsolated())
      Each.mute(false);
  }
  IsStopped = false;
  followName(/*OnlyIfDeleted=*/false);
  enterFile();
}

//===----------------------------------------------------------------------===//
// Moving counts to the file
//===----------------------------------------------------------------------===//

bool Recorder::addToUnsaved(FunctionRef<bool(Counts)> Add) {
  bool Done = Unsaved.add(Add);
  if (!Done)
    File.complain(ENOMEM);
  return Done;
}

bool Recorder::gatherLoose() {
  return !Loose.mayExist() ||
         addToUnsaved([&](Counts Sum) { return Loose.moveTo(Sum); });
}

/// Puts in Unsaved what is not in the named file. What is in another stays
/// there too for now, in case of a kill.
bool Recorder::gather() {
  bool Done = gatherLoose();
  for (Shard &Each : Shards) {
    if (!canRead(Each) || Each.isAtHome())
      continue;
    bool IsRewoundLater =
        Each.isAway() && !Each.isRunning() && !Each.isIsolated();
    Done &= addToUnsaved([&](Counts Sum) {
      return IsRewoundLater ? Each.copyNew(Sum) : Each.collectNew(Sum);
    });
  }
  return Done;
}

/// What gather() has taken. Only a running thread's shard stays in that file.
void Recorder::withdrawFromFormerFile() {
  for (Shard &Each : Shards) {
    if (!Each.hasCounts() || !Each.isAway())
      continue;
    if (Each.isIsolated())
      Each.drain({});
    else if (!Each.isRunning() && canRead(Each))
      Each.rewind();
    if (Each.use() == Shard::Idle || Each.use() == Shard::Spare)
      Each.vacate();
    else if (!Each.isRunning())
      Each.moveTo({});
  }
}

/// Moves Unsaved to a shard of the file, where a reset can still drop it.
bool Recorder::deposit() {
  if (Unsaved.isEmpty() || !isRecording())
    return true;
  Shard *Still = Shards.find(
      [](const Shard &Each) { return Each.isAtHome() && !Each.isRunning(); });
  Still = Still ? Still : Supply.inFile(/*MayMove=*/true);
  if (!Still)
    return false;
  Unsaved.addTo(Still->live());
  Unsaved.clear();
  Still->clearCaches();
  return true;
}

void Recorder::enterFile() {
  gather();
  bool IsDeposited = deposit();
  withdrawFromFormerFile();
  if (RecordsInFile)
    File.deleteFormerIfUnused();
  if (!isRecording() || !IsDeposited)
    return;
  for (Shard &Each : Shards) {
    if (!Each.hasCounts() || Each.isInFile() || Each.isRunning())
      continue;
    if (Each.use() == Shard::Idle)
      Each.vacate();
    else if (Shard *Spare = Supply.inFile(/*MayMove=*/true))
      Each.takeOver(*Spare);
  }
  // It is through a shard that the process holds the file, and sees it move.
  if (!Shards.find(&Shard::isAtHome))
    Supply.inFile(/*MayMove=*/true);
}

void Recorder::rename(const char *Pattern, const PathText &Folder,
                      NameKind Kind) {
  if (File.propose(Pattern, Folder)) {
    isolateRunning();
    for (Shard &Each : Shards)
      Each.noteAway();
    Unsaved.absorb(Written);
  }
  File.accept(/*IsDescriptor=*/Kind == Descriptor);
  File.startRun(/*Afresh=*/Kind == Fresh);
  enterFile();
}

void Recorder::leaveParentsFile() {
  const FileName &Parents = File.name();
  if (Parents.process() && Parents.process() != processId())
    rename(Parents.pattern().text(), Parents.folder(), Fresh);
}

/// A program that moves its profile away and goes on expects a new one.
void Recorder::followName(bool OnlyIfDeleted) {
  // A new thread may have made the new file already.
  FileStatus Named = File.status();
  auto IsLeft = [&](const Shard &Each) {
    return Each.isAtHome() && Each.place().In != Named.Identity;
  };
  Shard *Sample = Shards.find(IsLeft);
  if (!Sample || !File.hasLost(Sample->place().In, Named) ||
      (OnlyIfDeleted && !mapsDeletedFile(Sample->live().bytes())))
    return;
  for (Shard &Each : Shards)
    Each.ensureMark();
  File.visitMoved(Sample->place(), [&] { isolateRunning(); });
  for (Shard &Each : Shards)
    if (IsLeft(Each))
      Each.noteAway();
  Unsaved.absorb(Written);
  enterFile();
}

//===----------------------------------------------------------------------===//
// Writing
//===----------------------------------------------------------------------===//

/// Brings into a whole shard all that llvm-profdata would not see.
void Recorder::addUp(Counts Sum) {
  Unsaved.addTo(Sum);
  for (Shard &Each : Shards) {
    if (!Each.isAtHome() || !Each.isCovered())
      continue;
    if (!Each.isRunning() || Each.cover())
      Each.drain(Sum);
  }
  File.recycle(Sum);
}

bool Recorder::save(bool IsLast) {
  bool Done = gather();
  bool HasCovered = false;
  for (Shard &Each : Shards) {
    if (!Each.isAtHome())
      continue;
    HasCovered |= Each.isCovered();
    if (!IsLast)
      Done &= Written.add([&](Counts Sum) { return Supply.mark(Each, Sum); });
    else if (Each.isCovered())
      Each.collectNew({});
  }

  Shard *Own = Shards.find([](const Shard &Each) {
    return Each.isWholeAtHome() && !Each.isRunning();
  });
  bool IsAdded =
      !Own && !HasCovered && Unsaved.isEmpty() && Shards.find(&Shard::isAtHome);
  if (!Own && !IsAdded)
    IsAdded = File.addToSum([&](Counts Sum) { addUp(Sum); });
  // The program may have lost the right to open files. Racing with a thread is
  // then better than losing the counts.
  if (!Own && !IsAdded)
    Own = Shards.find(&Shard::isWholeAtHome);
  if (Own) {
    addUp(Own->live());
    Own->clearCaches();
    if (!IsLast)
      Supply.mark(*Own);
  }
  if (Own || IsAdded)
    Written.absorb(Unsaved);
  withdrawFromFormerFile();
  return Done && (Own || IsAdded);
}

bool Recorder::write() {
  if (IsStopped)
    return true;
  leaveParentsFile();
  followName(/*OnlyIfDeleted=*/false);
  return save(/*IsLast=*/false);
}

void Recorder::finish() {
  if (IsStopped) {
    dropNewCounts();
  } else if (RecordsInFile) {
    followName(/*OnlyIfDeleted=*/true);
    // Without a mark a child cannot tell which counts are its own, and without
    // its rights it could make no file for them.
    auto IsUnmarked = [](const Shard &Each) {
      return Each.hasCounts() && !Each.isMarked();
    };
    if (File.name().process() && !Shards.find(IsUnmarked) &&
        File.canOpenByName())
      leaveParentsFile();
    save(/*IsLast=*/true);
  }
}

bool Recorder::addTo(Counts Sum) {
  bool Done = gatherLoose();
  Unsaved.addTo(Sum);
  Written.addTo(Sum);
  for (Shard &Each : Shards)
    if (canRead(Each))
      Each.copyNew(Sum);
  return Done;
}

bool Recorder::add(FunctionRef<bool(Counts)> Add) {
  bool Done = addToUnsaved(Add);
  deposit();
  return Done;
}

} // namespace xpgo::runtime
