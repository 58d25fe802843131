//===- CallSites.cpp - Keep an indirect call's heaviest targets -----------===//

#include "CallSites.h"
#include "Words.h"

using namespace xpgo::format;

namespace xpgo::runtime {

static Pair &lighterOther(CallSite &Site) {
  return Site.Others[Site.Others[1].Count < Site.Others[0].Count];
}

/// Where calls to \p Id are counted. Null if that would take an eviction.
static Pair *findOrTakeSlot(CallSite &Site, uintptr_t Id) {
  if (!Id)
    return &lighterOther(Site);
  // Slots are taken in order, and never freed.
  for (Pair &Slot : Site.Targets) {
    volatile uintptr_t &Holder = lowPartOf(Slot.Value);
    if (!Holder)
      replaceIf<uintptr_t>(lowPartOf(Slot.Value), 0, Id);
    if (Holder == Id)
      return &Slot;
  }
  return nullptr;
}

/// Gives \p Id the lightest slot, with no calls yet. \p Add changes a count.
template <typename Adder>
static Pair &evict(CallSite &Site, InheritedWeights &Inherited, uintptr_t Id,
                   Adder Add) {
  constexpr unsigned PerGroup = PackedWeights::Count;
  unsigned Lightest = 0;
  uint64_t Least = UINT64_MAX;
  for (unsigned Slot = 0; Slot < CallSite::NumTargets; ++Slot) {
    if (!Inherited.IsLoaded)
      Inherited.Of[Slot] = PackedWeights::unpack(
          Site.Others[Slot / PerGroup].Value, Slot % PerGroup);
    uint64_t Weight = Site.Targets[Slot].Count + Inherited.Of[Slot];
    Lightest = Weight < Least ? Slot : Lightest;
    Least = Weight < Least ? Weight : Least;
  }
  Inherited.IsLoaded = true;

  Pair &Slot = Site.Targets[Lightest];
  uint64_t Calls = Slot.Count;
  Add(Slot.Count, -Calls);
  Add(lighterOther(Site).Count, Calls);
  static_cast<volatile uintptr_t &>(lowPartOf(Slot.Value)) = Id;

  Inherited.Of[Lightest] += Calls;
  unsigned Group = Lightest / PerGroup;
  Site.Others[Group].Value =
      PackedWeights::pack(Inherited.Of + Group * PerGroup);
  return Slot;
}

/// Volatile, so that the stores of an eviction stay in order.
static void addPlainly(volatile uint64_t &Count, uint64_t Step) {
  Count = Count + Step;
}

/// Tries another hash after every few collisions. One under which the hot
/// targets stay apart is so kept the longest.
static void noteCollision(CallCache &Cache) {
  constexpr uint32_t Patience = 32;
  if (++Cache.NumCollisions < Patience)
    return;
  Cache.NumCollisions = 0;
  Cache.Multiplier = (Cache.Multiplier + 1) * HashMultiplier;
}

static uint8_t countOffsetOf(const CallSite &Site, const Pair &Counted) {
  static_assert(sizeof(CallSite) <= UINT8_MAX);
  return reinterpret_cast<const char *>(&Counted) -
         reinterpret_cast<const char *>(&Site);
}

/// A signal handler may read the entry between any two of these steps, and
/// another thread may zero it.
static void cache(volatile CallCache &Cache, uintptr_t Address,
                  uint8_t Offset) {
  unsigned Entry = hashAddress(Address, CallCache::IndexBits, Cache.Multiplier);
  Cache.Targets[Entry] = 0;
  Cache.CountOffsets[Entry] = Offset;
  Cache.Targets[Entry] = Address;
  if (Cache.CountOffsets[Entry] != Offset)
    Cache.Targets[Entry] = 0;
}

void countOwnCalls(CallSite &Site, CallCache &Cache, uint32_t Id,
                   uint64_t Calls, uintptr_t Address) {
  Pair *Counted = findOrTakeSlot(Site, Id);
  if (Counted) {
    noteCollision(Cache);
  } else {
    Counted = &evict(Site, Cache.Inherited, Id, addPlainly);
    for (unsigned Entry = 0; Entry < CallCache::NumEntries; ++Entry)
      if (Cache.CountOffsets[Entry] == countOffsetOf(Site, *Counted))
        Cache.Targets[Entry] = 0;
  }
  addPlainly(Counted->Count, Calls);
  cache(Cache, Address, countOffsetOf(Site, *Counted));
}

void countSharedCalls(CallSite &Site, CallCache &Cache, uintptr_t Id,
                      uint64_t Calls) {
  Pair *Counted = findOrTakeSlot(Site, Id);
  // One thread evicts at a time, or a target could get two slots.
  if (uint32_t &IsEvicting = Cache.Inherited.IsInUse;
      !Counted && replaceIf<uint32_t>(IsEvicting, 0, 1)) {
    Counted = findOrTakeSlot(Site, Id);
    if (!Counted)
      Counted = &evict(Site, Cache.Inherited, Id, addAtomically);
    replaceIf<uint32_t>(IsEvicting, 1, 0);
  }
  addAtomically((Counted ? *Counted : lighterOther(Site)).Count, Calls);
}

void addCalls(CallSite &Site, uintptr_t Id, uint64_t Calls) {
  if (!Id) {
    addPlainly(Site.Others[0].Count, Calls / 2);
    return addPlainly(Site.Others[1].Count, Calls - Calls / 2);
  }
  InheritedWeights Inherited = {};
  Pair *Counted = findOrTakeSlot(Site, Id);
  if (!Counted)
    Counted = &evict(Site, Inherited, Id, addPlainly);
  addPlainly(Counted->Count, Calls);
}

} // namespace xpgo::runtime
