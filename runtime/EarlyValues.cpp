//===- EarlyValues.cpp - What value sites saw before there was a shard ----===//

#include "EarlyValues.h"
#include "CallSites.h"
#include "Peers.h"

using namespace xpgo::format;

namespace xpgo::runtime {

/// Null if the table is crowded.
EarlyValues::Entry *EarlyValues::entryFor(uintptr_t Value, const void *Record,
                                          uint32_t Site) {
  constexpr uint32_t Probes = 64;
  uint32_t Home = hashAddress(
      Value * 31 + reinterpret_cast<uintptr_t>(Record) + Site, IndexBits);
  for (uint32_t Probe = 0; Probe < Probes; ++Probe) {
    Entry &Each = Entries[(Home + Probe) % (1U << IndexBits)];
    const void *Holder = nullptr;
    if (__atomic_compare_exchange_n(&Each.Record, &Holder, &Each,
                                    /*weak=*/false, __ATOMIC_ACQUIRE,
                                    __ATOMIC_ACQUIRE)) {
      Each.Value = Value;
      Each.Site = Site;
      __atomic_store_n(&Each.Record, Record, __ATOMIC_RELEASE);
      return &Each;
    }
    if (Holder == Record && Each.Value == Value && Each.Site == Site)
      return &Each;
  }
  return nullptr;
}

void EarlyValues::add(uint64_t Value, const void *Record, uint32_t Site) {
  const auto &Caller = *static_cast<const FunctionRecord *>(Record);
  if (!Caller.isCompiledByXpgo() &&
      Site >=
          static_cast<const raw::Record *>(Record)->NumSites[raw::CallTarget])
    Value = SizeSite::rangeOf(Value);
  if (Entry *Found = entryFor(Value, Record, Site)) {
    __atomic_add_fetch(&Found->Count, 1, __ATOMIC_RELEASE);
  } else if (Caller.isCompiledByXpgo()) {
    // The site's own section keeps its total true.
    auto *Sites = reinterpret_cast<CallSite *>(Caller.start(Values) +
                                               valueLayoutOf(Caller).CallSites);
    ++Sites[Site].Others[0].Count;
  }
}

/// 0 if \p Sum cannot name it.
static uint32_t identify(uintptr_t Address, Counts Sum, Targets &Functions) {
  if (const FunctionRecord *Own = Functions.findOwn(Address))
    return Sum.layout().records().idOf(*Own);
  uint32_t Id = 0;
  // Its library may be unloading, so the name is copied during the walk.
  anyPeer([&](const Peer &Other) {
    ForeignFunction Foreign = ForeignFunction::of(Other.FindOwnTarget(Address));
    Id = Sum.addName(Foreign) ? Foreign.id() : 0;
    return Foreign.Name != nullptr;
  });
  return Id;
}

void EarlyValues::collect(Counts Sum, Targets &Functions) {
  for (Entry &Each : Entries) {
    if (!__atomic_load_n(&Each.Count, __ATOMIC_RELAXED)) // Saves a page.
      continue;
    uint64_t Count = __atomic_exchange_n(&Each.Count, 0, __ATOMIC_ACQUIRE);
    if (!Sum)
      continue;
    const FunctionRecord &Caller = Records::functionOf(Each.Record);
    if (Each.Site < Caller.NumCallSites)
      addTarget(Sum.callSite(Caller, Each.Site),
                identify(Each.Value, Sum, Functions), Count);
    else if (uint32_t Site = Each.Site - Caller.NumCallSites;
             Site < Caller.NumSizeSites)
      Sum.sizePairs(Caller)[Site * SizeSite::NumRanges + Each.Value].Count +=
          Count;
  }
}

} // namespace xpgo::runtime
