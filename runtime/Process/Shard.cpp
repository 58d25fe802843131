//===- Shard.cpp - One set of counters, in the file or in memory ----------===//

#include "Shard.h"
#include "../Counts/ForeignNames.h"
#include "../Counts/Words.h"
#include "../Platform/Memory.h"
#include "ForeignCache.h"
#include <errno.h>

using namespace xpgo::format;

namespace xpgo::runtime {

size_t Shard::cachesSize(const Layout &Shape) {
  size_t ForSites = Shape.records().Extents[format::Caches].Size;
  return ForSites ? alignTo(ForSites + sizeof(ForeignCache), pageSize()) : 0;
}

void *Shard::foreignCache() const {
  return Caches + Shape.records().Extents[format::Caches].Size;
}

void Shard::clearCaches() const { replaceWithZeros(Caches, cachesSize(Shape)); }

void Shard::leaveToParent() {
  if (Use != Shared)
    Use = Use == Owned ? Inherited : Vacant;
}

/// Its bytes must have been replaced, or given away.
void Shard::forgetPlace() {
  Place.Bytes = nullptr;
  Place.release(Shape);
  Marked.clear(/*IsToBeKnown=*/true);
  IsIsolated = IsAway = false;
}

void Shard::destroy() {
  release(Bytes, Shape.size());
  Bytes = nullptr;
  forgetPlace();
}

bool Shard::moveTo(MappedShard Claimed) {
  if (!Bytes) {
    Bytes = Claimed.Bytes ? Claimed.Bytes : allocateAligned(Shape.size());
  } else {
    if (Claimed.Bytes && !moveMapping(Claimed.Bytes, Shape.size(), Bytes)) {
      File.complain(errno);
      Claimed.release(Shape);
    }
    if (!Claimed.Bytes)
      replaceWithZeros(Bytes, Shape.size());
    clearCaches();
  }
  forgetPlace();
  Place = Claimed;
  Place.Bytes = Claimed.Bytes ? Bytes : nullptr;
  Marked.clear(/*IsToBeKnown=*/!Place.HasEarlierCounts);
  for (Region Part : ProfileRegions)
    Distances.To[Part] = live().distanceTo(Part);
  Distances.To[format::Caches] = reinterpret_cast<uintptr_t>(Caches) -
                                 Shape.records().Extents[format::Caches].Begin;
  return Bytes != nullptr;
}

/// \p Mapping is of the donor's place, and is moved here.
void Shard::takePlaceOf(Shard &Donor, char *Mapping) {
  MappedShard Given = Donor.Place;
  Given.Bytes = Mapping;
  Donor.Place = {};
  moveTo(Given);
  if (isInFile()) {
    Marked.takeFrom(Donor.Marked);
    IsIsolated = Donor.IsIsolated;
  }
  Donor.Marked.clear(/*IsToBeKnown=*/true);
}

void Shard::takeOver(Shard &Donor) {
  Donor.Use = Vacant;
  takePlaceOf(Donor,
              __atomic_exchange_n(&Donor.Bytes, nullptr, __ATOMIC_RELAXED));
}

bool Shard::handOver(Shard &Keeper) {
  char *Second = duplicateMapping(Bytes, Shape.size());
  if (!Second)
    return false;
  Keeper.takePlaceOf(*this, Second);
  Keeper.Use = Spare;
  moveTo({});
  return true;
}

void Shard::vacate() {
  if (Use == Spare)
    destroy();
  else
    moveTo({});
  Use = Vacant;
}

bool Shard::run(Counts Now, Counts Before, Counts Sum,
                Transfer::Settling How) const {
  if (Sum)
    copyForeignNames(Sum, live());
  return File.transfer(Place, {Now, Before, Sum, How});
}

void Shard::ensureMark() {
  auto Scan = [&](const Transfer &Step) { File.transfer(Place, Step); };
  if (!isMarked() && !Marked.pack(live(), Scan))
    collectNew({});
}

bool Shard::copyNew(Counts Sum) {
  return run(live(), Marked.counts(), Sum, Transfer::Keep);
}

bool Shard::collectNew(Counts Sum) {
  Counts Before = Marked.toUpdate();
  if (!Before) {
    File.complain(ENOMEM);
    return false;
  }
  bool HasGained = run(live(), Before, Sum, Transfer::Advance);
  if (!isInFile())
    moveMarkedBits({});
  return HasGained;
}

void Shard::rewind() {
  Counts Before = Marked.counts();
  if (isMarked() && run(live(), Before, {}, Transfer::Rewind))
    clearCaches();
}

void Shard::drain(Counts Sum) {
  if (!Place.Baseline) {
    run(live(), {}, Sum, Transfer::Rewind);
    Marked.clear(/*IsToBeKnown=*/true);
    return clearCaches();
  }
  if (Counts Earlier = Marked.counts())
    run(Earlier, baseline(), Sum, Transfer::Advance);
  moveMarkedBits({});
  IsIsolated = true;
}

void Shard::mute(bool IsToMute) const {
  __atomic_store_n(&live().tag().Role, IsToMute ? Tag::Muted : Tag::Shard,
                   __ATOMIC_SEQ_CST);
}

bool Shard::hasMarkedBits() {
  return Shape.header().NumBitmapBytes && Marked.counts() &&
         Transfer(Marked.counts(), {}, {}, Transfer::Keep).bitmaps();
}

void Shard::moveMarkedBits(Counts Sum) {
  char *Earlier = Marked.counts().bytes();
  if (!Earlier)
    return;
  Transfer({Shape, Earlier}, baseline(), Sum, Transfer::Keep).bitmaps();
  size_t First = Shape.offsetOf(Bitmaps);
  for (size_t At = First; At < First + Shape.header().NumBitmapBytes; ++At) {
    if (!Earlier[At])
      continue;
    clearBitsAtomically(reinterpret_cast<uint8_t &>(Bytes[At]), Earlier[At]);
    Earlier[At] = 0;
    if (Place.Baseline)
      Place.Baseline[At] = 0;
  }
}

} // namespace xpgo::runtime
