//===- Shard.cpp - A set of counters, in the file or in memory ------------===//

#include "Shard.h"

using xpgo::format::CallCache;

namespace xpgo::runtime {

size_t Shard::cachesSize(const ShardLayout &Layout) {
  return numCallSites(Layout) * (sizeof(CallCache) + sizeof(Inherited)) +
         numHints(Layout) * sizeof(uint32_t);
}

Shard *Shard::around(const ShardLayout &Layout, Counts Contents) {
  Shard *New = Contents ? allocate<Shard>() : nullptr;
  if (!New) {
    Contents.destroy();
    return nullptr;
  }
  New->Layout = &Layout;
  New->Contents = Contents;
  char *Caches =
      cachesSize(Layout) ? allocate<char>(cachesSize(Layout)) : nullptr;
  if (cachesSize(Layout) && !Caches) {
    New->destroy();
    return nullptr;
  }
  New->Caches = reinterpret_cast<CallCache *>(Caches);
  New->Distances = Layout.distancesTo(Contents.bytes(), Caches);
  return New;
}

void Shard::clearCallCaches() const {
  if (AnnexOf)
    AnnexOf->clearCallCaches();
  // Writing would cost a page.
  for (CallCache &Cache :
       Span<CallCache>{Caches, Caches + numCallSites(*Layout)}) {
    for (volatile uintptr_t &Target : Cache.Targets)
      if (Target)
        Target = 0;
    if (volatile uint32_t &State = inheritedOf(Cache).State)
      State = Inherited::Unloaded;
  }
}

void Shard::adopt(const MappedShard &Mapped) {
  Place = Mapped.Place;
  IsInFile = true;
  IsPrivateCopy = false;
  Baseline.destroy();
  Baseline = Mapped.Earlier;
  giveUpPlace();
  Hold = Mapped.Hold;
}

Shard *Shard::around(const ShardLayout &Layout, MappedShard Mapped) {
  Shard *New = around(Layout, Mapped.Contents);
  Mapped.Contents = {}; // It is the shard's now, or has been destroyed.
  if (New)
    New->adopt(Mapped);
  else
    Mapped.destroy();
  return New;
}

Shard *Shard::createInFile(const ShardLayout &Layout, ProfileFile &File) {
  return around(Layout, File.take(Layout, nullptr));
}

Shard *Shard::create(const ShardLayout &Layout, ProfileFile *File) {
  Shard *New = File ? createInFile(Layout, *File) : nullptr;
  return New ? New : around(Layout, Counts::makeBlank(Layout));
}

void Shard::destroy() {
  Contents.destroy();
  Baseline.destroy();
  giveUpPlace();
  release(Caches, cachesSize(*Layout));
  release(this, sizeof(*this));
}

bool Shard::addNewCounts(Counts Now, Counts &Sum) const {
  if (!Sum)
    Sum = Counts::makeEmpty(*Layout);
  Counts Before = Sum ? Counts::makeBlank(*Layout) : Counts();
  if (!Before)
    return false;
  Baseline.restore(Before);
  Sum.accumulate(Now, Before);
  Before.destroy();
  return true;
}

bool Shard::peek(Counts &Sum) const {
  Counts Now = Contents.copy();
  bool Done = Now && addNewCounts(Now, Sum);
  Now.destroy();
  return Done;
}

/// Its thread may be running. What is added must be what is remembered, so both
/// come from one copy, \p Now.
bool Shard::rebase(Counts Now, Counts *Sum) {
  Snapshot Taken;
  bool Done = Taken.take(Now) && (!Sum || addNewCounts(Now, *Sum));
  (Done ? Baseline : Taken).destroy();
  if (Done)
    Baseline = Taken;
  return Done;
}

bool Shard::collect(Counts *Sum, ProfileFile *Keeper) {
  if (HasParentsCounts ||
      (IsOrphan && isUntouched(Contents.bytes(), Layout->size())))
    return true;
  revive();
  Counts Now = Contents.copy();
  bool Done =
      Now && (!Keeper || Keeper->keepBits(Now.bitmaps())) && rebase(Now, Sum);
  if (Done)
    Contents.dropBitmaps(Now);
  Now.destroy();
  return Done;
}

void Shard::dropNewCounts() {
  Baseline.restore(Contents);
  clearCallCaches();
}

/// Returns whether it has now left the file, where Parked has its counts.
bool Shard::moveToMemory(bool MayLoseMoment) {
  if (IsPrivateCopy && MayLoseMoment)
    IsPrivateCopy = !replaceWithCopy();
  Counts InFile(*Layout, IsInFile ? Hold.map(Layout->size()) : nullptr);
  if (!InFile)
    return false;
  IsPrivateCopy =
      !MayLoseMoment && Hold.mapPrivateCopy(Layout->size(), Contents.bytes());
  if (!IsPrivateCopy && !replaceWithCopy()) {
    InFile.destroy();
    return false;
  }
  clearCallCaches();
  IsInFile = false;
  Parked = InFile;
  return true;
}

void Shard::park(bool MayLoseMoment) {
  if (moveToMemory(MayLoseMoment))
    Baseline.restore(Parked);
}

/// It forgets them before they are unmapped, which a forked child would repeat.
static MappedShard takePlace(ShardMemory &From) {
  MappedShard Taken = {From.Parked, From.Place, {}, From.Hold};
  From.Parked = {};
  From.Hold = {};
  return Taken;
}

void Shard::giveUpPlace() { takePlace(*this).destroy(); }

void Shard::leaveFile(bool MayLoseMoment) {
  if (moveToMemory(MayLoseMoment)) {
    if (Snapshot Earlier; Earlier.assign(Baseline)) {
      Left = takePlace(*this);
      Left.Earlier = Earlier;
    } else {
      Baseline.restore(Parked);
    }
  }
  if (Parked)
    giveUpPlace();
}

static MappedShard forget(MappedShard &Known) {
  MappedShard Taken = Known;
  Known = {};
  return Taken;
}

void Shard::withdrawLeftCounts() {
  if (Left.Contents)
    Left.Earlier.restore(Left.Contents);
  forget(Left).destroy();
}

bool Shard::keepPlace(ProfileFile &File) {
  giveUpPlace();
  MappedShard Taken = File.take(*Layout, nullptr);
  Taken.Earlier.destroy();
  Place = Taken.Place;
  Hold = Taken.Hold;
  Parked = Taken.Contents;
  return static_cast<bool>(Parked);
}

MappedShard Shard::unpark(char *Address) {
  // Truncating is allowed after a dump.
  if (prepareToWrite(Parked.bytes(), Layout->size()))
    return takePlace(*this).settle(Address);
  giveUpPlace();
  return {};
}

Shard *Shard::vacate() {
  return Parked ? around(*Layout, unpark(nullptr)) : nullptr;
}

bool Shard::replaceWithCopy() const {
  Counts Copy = Contents.copy();
  if (Copy && moveMapping(Copy.bytes(), Layout->size(), Contents.bytes()))
    return true;
  Copy.destroy();
  return false;
}

bool Shard::moveToFile(ProfileFile &File) {
  MappedShard Mapped =
      Parked ? unpark(Contents.bytes()) : File.take(*Layout, Contents.bytes());
  if (!Mapped.Contents)
    return false;
  adopt(Mapped);
  clearCallCaches();
  return true;
}

bool Shard::addName(const ForeignFunction &Function, ProfileFile &File) {
  if (ForeignFunction Known = findForeign(Function.id()); Known.Name)
    return Known.NameHash == Function.NameHash;
  raw::Header Updated = Contents.header();
  if (!Contents.prepareForeign(Function, Updated))
    return false;
  if (!IsInFile || !File.writeHeader(Place, Updated))
    Contents.header() = Updated;
  return true;
}

void Shard::add(Counts More, ProfileFile &File) {
  for (const raw::Record &Foreign : More.foreignRecords())
    addName(More.functionOf(Foreign), File);
  if (Contents.add(More))
    clearCallCaches();
}

void Shard::orphan() {
  forget(Left).destroy();
  Baseline.destroy();
  IsInFile = IsPrivateCopy = false;
  IsOrphan = HasParentsCounts = true;
}

void Shard::dropParentsCounts() {
  if (!HasParentsCounts)
    return;
  replaceWithZeros(Contents.bytes(), Layout->size());
  // Zeros are cheaper, but code that a signal handler stopped may have found
  // its target in a cache, and be about to follow the pointer there.
  if (Use == Retired || isCaller(Thread))
    clearCallCaches();
  else
    replaceWithZeros(Caches, cachesSize(*Layout));
  giveUpPlace();
  HasParentsCounts = false;
}

void Shard::revive() {
  if (IsOrphan)
    Contents.header() = Layout->header();
  IsOrphan = false;
}

} // namespace xpgo::runtime
