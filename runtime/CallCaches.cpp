//===- CallCaches.cpp - Let instrumented code count a call inline ---------===//

#include "CallCaches.h"

using namespace xpgo::format;

namespace xpgo::runtime {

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

void cacheCounter(volatile CallCache &Cache, uintptr_t Address, CallSite &Site,
                  const Pair &Counted) {
  uint8_t CountOffset = countOffsetOf(Site, Counted);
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

void uncacheCounter(volatile CallCache &Cache, const CallSite &Site,
                    const Pair &Counted) {
  for (unsigned Entry = 0; Entry < CallCache::NumEntries; ++Entry)
    if (Cache.CountOffsets[Entry] == countOffsetOf(Site, Counted))
      Cache.Targets[Entry] = 0;
}

} // namespace xpgo::runtime
