//===- Binary.cpp - The runtime of the program or of one library ----------===//

#include "Binary.h"
#include "../Counts/CallSites.h"
#include "ForeignCache.h"

using namespace xpgo::format;

namespace xpgo::runtime {

const Records &Binary::withStock(Records &Functions) {
  if (StandIns.Bytes)
    Stock.join(StandIns.Bytes, Functions);
  return Functions;
}

Binary::Binary(Process &Shared, const LoadedBinary &Loaded, Records &Functions,
               const Symbols &Own, size_t StandInsSize)
    : Shared(Shared), IsProgram(Loaded.IsProgram), StandIns(StandInsSize),
      Shape(withStock(Functions), Loaded.BuildId), Order(Shape.orderSize()),
      Reachable(Shape), Shards(Shape, File),
      Owners(Shards, Shared.Watch, Own.Slots),
      Supply(Shared, Shape, File, Shards, Own.IsControlled),
      Loose(Shared, Shape, Reachable, Stock, Own.AreSectionsTouched),
      Profile(Shape, File, Shards, Supply, Loose),
      Inspected(Shape.size(), Pages::OnDemand), File(Shape, Shared.Said) {}

Binary *Binary::create(Process &Shared, const LoadedBinary &Loaded,
                       Records Functions, const Symbols &Own) {
  bool IsStockReadable = StockObjects::areReadable();
  if (!IsStockReadable)
    Shared.Said.say(Warnings::OtherClang,
                    "leaving out the objects that xpgo did not instrument, "
                    "since some are from another version of Clang; compile "
                    "those again with xpgo-clang");
  auto *New = new Binary(Shared, Loaded, Functions, Own,
                         IsStockReadable ? StockObjects::memorySize() : 0);
  if (!New || New->StandIns.isMissing() || New->Order.isMissing() ||
      New->Reachable.isMissing()) {
    delete New;
    return nullptr;
  }
  New->Shape.sortRecords(New->Order.Bytes);
  return New;
}

Shard *Binary::shardOfCaller(const void *ThreadPointer) {
  Shard *Own = Owners.findOwn();
  if (Own && !Owners.canTakeSlot(*Own, ThreadPointer))
    return Own;
  Exclusive Held(Shared, Exclusive::Counting);
  if (!Held)
    return Own;
  Own = Owners.findOwn();
  if (!Own) {
    Own = Owners.findIdle();
    Own = Own ? Own : Profile.takeShard();
    if (!Own)
      return nullptr;
    Owners.assignToCaller(*Own);
  }
  Owners.takeSlot(*Own, ThreadPointer);
  return Own;
}

/// 0 if the profile cannot name it.
uint32_t Binary::identify(Shard &Home, uintptr_t Target) {
  if (const FunctionRecord *Own = Reachable.find(Target))
    return Shape.records().idOf(*Own);
  auto &Known = *static_cast<ForeignCache *>(Home.foreignCache());
  uint32_t Id = 0;
  if (Known.find(Target, Id))
    return Id;
  Exclusive Held(Shared, Exclusive::Counting);
  if (!Held)
    return 0;
  Id = identifyForeign(Shared, Home.live(), Target);
  Known.add(Target, Id);
  HasSeenForeignTargets = true;
  return Id;
}

bool Binary::countValue(uint64_t Value, const FunctionRecord &Caller,
                        uint32_t Site, uint64_t Times) {
  bool IsShared = Caller.Flags & FunctionRecord::SharedByThreads;
  Shard *Home = IsShared ? SharedShard : shardOfCaller(nullptr);
  if (!Home)
    return false;
  const Distances &To = Home->distances();
  if (Site >= Caller.NumCallSites) {
    if (Site -= Caller.NumCallSites; Site < Caller.NumSizeSites)
      reinterpret_cast<SizeSite *>(sizeSitesPlace(Caller) + To.To[Values])[Site]
          .Ranges[SizeSite::rangeOf(Value)]
          .Count += Times;
    return true;
  }
  uint32_t Id = identify(*Home, Value);
  auto &Calls = *reinterpret_cast<CallSite *>(callSitePlace(Caller, Site) +
                                              To.To[Values]);
  auto &Cache = *reinterpret_cast<CallCache *>(callCachePlace(Caller, Site) +
                                               To.To[Caches]);
  if (IsShared)
    countSharedCalls(Calls, Cache, Id, Times);
  else
    countOwnCalls(Calls, Cache, Id, Times, Value);
  return true;
}

} // namespace xpgo::runtime
