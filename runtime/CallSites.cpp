//===- CallSites.cpp - Keep an indirect call's heaviest targets -----------===//

#include "CallSites.h"

using namespace xpgo::format;

namespace xpgo::runtime {

static CallSite::Slot &lightestSlot(CallSite &Site) {
  CallSite::Slot *Lightest = nullptr;
  uint64_t Least = 0;
  for (CallSite::Slot &Slot : Site.Slots) {
    uint64_t Weight = Slot.Target.Count + Slot.Evicted.Count;
    if (!Lightest || Weight < Least) {
      Lightest = &Slot;
      Least = Weight;
    }
  }
  return *Lightest;
}

CallSite::Slot &claimSlot(CallSite &Site, uint32_t Id) {
  CallSite::Slot &Slot = lightestSlot(Site);
  // In this order, a kill leaves no count under the wrong name.
  volatile Pair &Target = Slot.Target;
  Target.Value = 0;
  Slot.Evicted.Count += Target.Count;
  Target.Count = 0;
  Target.Value = Id;
  return Slot;
}

using Half = uint32_t __attribute__((may_alias));

static Half *halfOf(uint64_t &Word, bool High) {
  return reinterpret_cast<Half *>(&Word) +
         (High != (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__));
}

/// In halves, since not every target has 64-bit atomics.
static void addAtomically(uint64_t &Count, uint64_t Step) {
  auto Low = static_cast<uint32_t>(Step);
  uint32_t Sum =
      __atomic_add_fetch(halfOf(Count, /*High=*/false), Low, __ATOMIC_RELAXED);
  if (uint32_t Carry = (Step >> 32) + (Sum < Low))
    __atomic_add_fetch(halfOf(Count, /*High=*/true), Carry, __ATOMIC_RELAXED);
}

static Pair &findSharedPair(CallSite &Site, uint32_t Id) {
  constexpr uint32_t Evicting = UINT32_MAX;
  auto Replace = [](CallSite::Slot &Slot, uint32_t &Old, uint32_t New) {
    return __atomic_compare_exchange_n(
        halfOf(Slot.Target.Value, /*High=*/false), &Old, New, /*weak=*/false,
        __ATOMIC_ACQUIRE, __ATOMIC_RELAXED);
  };
  for (CallSite::Slot &Slot : Site.Slots) {
    uint32_t Holder = __atomic_load_n(halfOf(Slot.Target.Value, /*High=*/false),
                                      __ATOMIC_RELAXED);
    if ((!Holder && Replace(Slot, Holder, Id)) || Holder == Id)
      return Slot.Target;
  }

  CallSite::Slot &Slot = lightestSlot(Site);
  auto Holder = static_cast<uint32_t>(Slot.Target.Value);
  if (Holder == Evicting || !Replace(Slot, Holder, Evicting))
    return Slot.Evicted;
  uint64_t Moved = Slot.Target.Count;
  addAtomically(Slot.Evicted.Count, Moved);
  addAtomically(Slot.Target.Count, -Moved);
  __atomic_store_n(halfOf(Slot.Target.Value, /*High=*/false), Id,
                   __ATOMIC_RELEASE);
  return Slot.Target;
}

void countSharedCall(CallSite &Site, uint32_t Id) {
  addAtomically((Id ? findSharedPair(Site, Id) : Site.Unnamed).Count, 1);
}

} // namespace xpgo::runtime
