//===- CallSites.cpp - Keep an indirect call's heaviest targets -----------===//

#include "CallSites.h"
#include "CallCaches.h"

using namespace xpgo::format;

namespace xpgo::runtime {

static bool IsPaused;

void pauseEvictions(bool IsToPause) {
  __atomic_store_n(&IsPaused, IsToPause, __ATOMIC_SEQ_CST);
  __atomic_thread_fence(__ATOMIC_SEQ_CST);
}

bool areEvictionsPaused() {
  return __atomic_load_n(&IsPaused, __ATOMIC_RELAXED);
}

/// Loading a word just after storing half of it is slow.
static auto &idOf(Pair &Slot) {
#if __SIZEOF_POINTER__ == 8
  return Slot.Value;
#else
  return halfOf(Slot.Value, /*High=*/false);
#endif
}

/// False once a fork or a reset has changed the site.
static bool isLoaded(const Inherited &Extra) {
  return __atomic_load_n(&Extra.State, __ATOMIC_RELAXED) == Inherited::Loaded;
}

static bool mayMoveCalls(const Inherited &Extra) {
  return isLoaded(Extra) && !areEvictionsPaused();
}

static void loadWeights(const CallSite &Site, Inherited &Extra) {
  __atomic_exchange_n(&Extra.State, Inherited::Loading, __ATOMIC_ACQUIRE);
  for (unsigned Slot = 0; Slot < CallSite::NumTargets; ++Slot)
    Extra.Weights[Slot] =
        PackedWeights::unpack(Site.Others[Slot / PackedWeights::Count].Value,
                              Slot % PackedWeights::Count);
  replaceIf<AnyThread>(Extra.State, Inherited::Loading, Inherited::Loaded);
}

static void inherit(CallSite &Site, Inherited &Extra, unsigned Slot,
                    uint64_t Calls) {
  Extra.Weights[Slot] += Calls;
  unsigned Group = Slot / PackedWeights::Count;
  uint64_t Packed =
      PackedWeights::pack(Extra.Weights + Group * PackedWeights::Count);
  if (isLoaded(Extra))
    storeValue(Site.Others[Group].Value, Packed);
}

static unsigned lightestSlot(CallSite &Site, Inherited &Extra) {
  if (!isLoaded(Extra))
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

Pair *findCounter(CallSite &Site, uint32_t Id) {
  return Id ? findTarget(Site, Id) : &lighterOther(Site);
}

template <Writers Who>
static Pair *countInFreeSlot(CallSite &Site, uint32_t Id, uint64_t Calls) {
  for (Pair &Slot : Site.Targets) {
    if (!Slot.Value && !Slot.Count)
      replaceIf<Who>(idOf(Slot), 0, Id);
    if (loadAfresh(Slot.Value) == Id) {
      addToCount<Who>(Slot.Count, Calls);
      return &Slot;
    }
  }
  return nullptr;
}

/// It is checked to be empty while it has no name, since calls can come to it
/// until then: a handler's, another thread's, or those that a reset puts back.
template <Writers Who>
static bool rename(CallSite &Site, Pair &Slot, uint32_t Old, uint32_t New) {
  if (!replaceIf<Who>(idOf(Slot), Old, EvictedId))
    return false;
  bool IsWanted = !loadAfresh(Slot.Count) && !findTarget(Site, New);
  return replaceIf<Who>(idOf(Slot), EvictedId, IsWanted ? New : Old) &&
         IsWanted;
}

template <Writers Who>
static Pair *countByEvicting(CallSite &Site, Inherited &Extra, uint32_t Id,
                             uint64_t Calls, CallCache *Cache) {
  unsigned Lightest = lightestSlot(Site, Extra);
  Pair &Slot = Site.Targets[Lightest];
  Pair &Other = lighterOther(Site);
  uint32_t Old = loadAfresh(Slot.Value);
  if (Cache)
    uncacheCounter(*Cache, Site, Slot);

  uint64_t Held = loadAfresh(Slot.Count), Left = Held;
  for (uint32_t Steps = 0;
       Left && Steps < MaxEvictionSteps && mayMoveCalls(Extra); ++Steps) {
    uint64_t Step = Calls < Left ? Calls : Left;
    addToCount<Who>(Other.Count, Step);
    if (!replaceCountIf<Who>(Slot.Count, Left, Left - Step)) {
      Calls -= Step; // What was added stands for them.
      break;
    }
    Left -= Step;
  }
  if (Left != Held)
    inherit(Site, Extra, Lightest, Held - Left);

  bool IsTaken = !Left && rename<Who>(Site, Slot, Old, Id);
  addToCount<Who>(IsTaken ? Slot.Count : Other.Count, Calls);
  return IsTaken ? &Slot : nullptr;
}

Pair *admitToOwn(CallSite &Site, Inherited &Extra, uint32_t Id,
                 CallCache &Cache) {
  Pair *Free = countInFreeSlot<OneThread>(Site, Id, 1);
  return Free ? Free : countByEvicting<OneThread>(Site, Extra, Id, 1, &Cache);
}

void admitToShared(CallSite &Site, Inherited &Extra, uint32_t Id) {
  if (countInFreeSlot<AnyThread>(Site, Id, 1))
    return;
  // One at a time, or a target could get two slots. But the one may have left
  // by a jump, so others do not stand back for ever.
  constexpr uint32_t Patience = 64;
  if (__atomic_fetch_add(&Extra.NumEvicting, 1, __ATOMIC_ACQUIRE) % Patience)
    return addToCount<AnyThread>(lighterOther(Site).Count, 1);
  countByEvicting<AnyThread>(Site, Extra, Id, 1, nullptr);
  __atomic_store_n(&Extra.NumEvicting, 0, __ATOMIC_RELEASE);
}

void addTarget(CallSite &Site, uint32_t Id, uint64_t Calls) {
  Inherited Extra = {};
  if (Pair *Known = findCounter(Site, Id))
    addToCount<OneThread>(Known->Count, Calls);
  else if (!countInFreeSlot<OneThread>(Site, Id, Calls))
    countByEvicting<OneThread>(Site, Extra, Id, Calls, nullptr);
}

} // namespace xpgo::runtime
