//===- CallSites.cpp - Keep an indirect call's heaviest targets -----------===//

#include "CallSites.h"

using namespace xpgo::format;

namespace xpgo::runtime {

using Half = uint32_t __attribute__((may_alias));

static Half *halfOf(uint64_t &Word, bool High) {
  return reinterpret_cast<Half *>(&Word) +
         (High != (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__));
}

static Half *idOf(Pair &Slot) { return halfOf(Slot.Value, /*High=*/false); }

#if __SIZEOF_POINTER__ == 8

void addAtomically(uint64_t &Count, uint64_t Step) {
  __atomic_add_fetch(&Count, Step, __ATOMIC_RELAXED);
}

static uint64_t takeAtomically(uint64_t &Count) {
  return __atomic_exchange_n(&Count, 0, __ATOMIC_ACQ_REL);
}

#else // In halves, since these targets may have no 64-bit atomics.

void addAtomically(uint64_t &Count, uint64_t Step) {
  auto Low = static_cast<uint32_t>(Step);
  uint32_t Sum =
      __atomic_add_fetch(halfOf(Count, /*High=*/false), Low, __ATOMIC_RELAXED);
  if (uint32_t Carry = (Step >> 32) + (Sum < Low))
    __atomic_add_fetch(halfOf(Count, /*High=*/true), Carry, __ATOMIC_RELAXED);
}

static uint64_t takeAtomically(uint64_t &Count) {
  auto Take = [&](bool High) -> uint64_t {
    return __atomic_exchange_n(halfOf(Count, High), 0, __ATOMIC_ACQ_REL);
  };
  return Take(/*High=*/false) | Take(/*High=*/true) << 32;
}

#endif

static void loadWeights(const CallSite &Site, Inherited &Extra) {
  for (unsigned Slot = 0; Slot < CallSite::NumTargets; ++Slot)
    Extra.Weights[Slot] =
        PackedWeights::unpack(Site.Others[Slot / PackedWeights::Count].Value,
                              Slot % PackedWeights::Count);
  Extra.IsLoaded = 1;
}

static void inherit(CallSite &Site, Inherited &Extra, unsigned Slot,
                    uint64_t Calls) {
  Extra.Weights[Slot] += Calls;
  unsigned Group = Slot / PackedWeights::Count;
  uint64_t Packed =
      PackedWeights::pack(Extra.Weights + Group * PackedWeights::Count);
  // The high half first: the low one alone could be a function's id.
  __atomic_store_n(halfOf(Site.Others[Group].Value, /*High=*/true),
                   Packed >> 32, __ATOMIC_RELAXED);
  __atomic_store_n(halfOf(Site.Others[Group].Value, /*High=*/false), Packed,
                   __ATOMIC_RELEASE);
}

static unsigned lightestSlot(CallSite &Site, Inherited &Extra) {
  if (Pair *Free = findTarget(Site, 0); Free && !Free->Count)
    return Free - Site.Targets;
  if (!Extra.IsLoaded)
    loadWeights(Site, Extra);
  unsigned Lightest = 0;
  uint64_t Least = UINT64_MAX;
  for (unsigned Slot = 0; Slot < CallSite::NumTargets; ++Slot) {
    uint64_t Weight = Site.Targets[Slot].Count + Extra.Weights[Slot];
    if (Weight < Least) {
      Lightest = Slot;
      Least = Weight;
    }
  }
  return Lightest;
}

static Pair &lighterOther(CallSite &Site) {
  return Site.Others[Site.Others[1].Count < Site.Others[0].Count];
}

/// A handler or another thread may be doing the same. Then the total stays
/// true, and if they get the slot first, the result is one of the Others.
template <bool IsShared = false>
static Pair &replace(CallSite &Site, Inherited &Extra, unsigned Index,
                     uint32_t Id) {
  Pair &Slot = Site.Targets[Index];
  Pair &Other = lighterOther(Site);
  // In this order, a kill loses no count, and leaves none under the wrong name.
  __atomic_store_n(idOf(Slot), EvictedId, __ATOMIC_RELAXED);
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  if (uint64_t Calls = Slot.Count) {
    inherit(Site, Extra, Index, Calls);
    // The calls now count twice, and signals tend to land after a locked add.
    if constexpr (IsShared)
      addAtomically(Other.Count, Calls);
    else
      Other.Count += Calls;
    if (uint64_t Taken = takeAtomically(Slot.Count); Taken != Calls)
      addAtomically(Other.Count, Taken - Calls);
  }
  if (__atomic_load_n(idOf(Slot), __ATOMIC_ACQUIRE) != EvictedId)
    return Other;
  __atomic_store_n(idOf(Slot), Id, __ATOMIC_RELEASE);
  return Slot;
}

Pair *findCounter(CallSite &Site, uint32_t Id) {
  return Id ? findTarget(Site, Id) : &lighterOther(Site);
}

void addTarget(CallSite &Site, uint32_t Id, uint64_t Calls) {
  Inherited Extra = {};
  Pair *Known = findCounter(Site, Id);
  (Known ? *Known : replace(Site, Extra, lightestSlot(Site, Extra), Id))
      .Count += Calls;
}

/// Tries another hash after every few collisions. One under which the hot
/// targets stay apart is so kept the longest.
void noteCollision(CallCache &Cache) {
  constexpr uint32_t Patience = 32;
  if (++Cache.NumCollisions < Patience)
    return;
  Cache.NumCollisions = 0;
  Cache.Multiplier = (Cache.Multiplier + 1) * HashMultiplier;
}

static uint8_t countOffsetOf(const CallSite &Site, const Pair &Counted) {
  static_assert(sizeof(CallSite) <= UINT8_MAX);
  return reinterpret_cast<const char *>(&Counted.Count) -
         reinterpret_cast<const char *>(&Site);
}

static void remember(volatile CallCache &Cache, uintptr_t Address,
                     CallSite &Site, uint8_t CountOffset) {
  unsigned Entry = hashAddress(Address, CallCache::IndexBits, Cache.Multiplier);
  if (Cache.Site != &Site)
    for (volatile uintptr_t &Target : Cache.Targets)
      Target = 0;
  Cache.Site = &Site;
  // A signal handler may read or write the entry between any two of these.
  Cache.Targets[Entry] = 0;
  Cache.CountOffsets[Entry] = CountOffset;
  Cache.Targets[Entry] = Address;
  if (Cache.CountOffsets[Entry] != CountOffset)
    Cache.Targets[Entry] = 0;
}

static void forget(volatile CallCache &Cache, uint8_t CountOffset) {
  for (unsigned Entry = 0; Entry < CallCache::NumEntries; ++Entry)
    if (Cache.CountOffsets[Entry] == CountOffset)
      Cache.Targets[Entry] = 0;
}

Pair &admitToOwn(CallSite &Site, Inherited &Extra, uint32_t Id,
                 CallCache &Cache) {
  unsigned Lightest = lightestSlot(Site, Extra);
  uint8_t Stale = countOffsetOf(Site, Site.Targets[Lightest]);
  // Before, since a handler may jump out, and after, since it may call the
  // site.
  forget(Cache, Stale);
  Pair &Counted = replace(Site, Extra, Lightest, Id);
  forget(Cache, Stale);
  return Counted;
}

void cacheCounter(CallCache &Cache, uintptr_t Address, CallSite &Site,
                  Pair &Counted, uint32_t Id) {
  remember(Cache, Address, Site, countOffsetOf(Site, Counted));
  // A signal handler may have evicted the target meanwhile.
  if (Id && static_cast<volatile uint64_t &>(Counted.Value) != Id)
    remember(Cache, 0, Site, 0);
}

Pair &admitToShared(CallSite &Site, Inherited &Extra, uint32_t Id) {
  for (Pair &Slot : Site.Targets) {
    uint32_t Holder = __atomic_load_n(idOf(Slot), __ATOMIC_RELAXED);
    if ((!Holder &&
         __atomic_compare_exchange_n(idOf(Slot), &Holder, Id, /*weak=*/false,
                                     __ATOMIC_ACQUIRE, __ATOMIC_RELAXED)) ||
        Holder == Id)
      return Slot;
  }

  // One at a time, or a target could get two slots. But the one may have left
  // by a jump, so others do not stand back for ever.
  constexpr uint32_t Patience = 64;
  if (__atomic_fetch_add(&Extra.NumEvicting, 1, __ATOMIC_ACQUIRE) % Patience)
    return lighterOther(Site);
  Pair *Slot = findTarget(Site, Id);
  if (!Slot)
    Slot =
        &replace</*IsShared=*/true>(Site, Extra, lightestSlot(Site, Extra), Id);
  __atomic_store_n(&Extra.NumEvicting, 0, __ATOMIC_RELEASE);
  return *Slot;
}

} // namespace xpgo::runtime
