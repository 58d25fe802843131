//===- Targets.cpp - Name the function at an address ----------------------===//

#include "Targets.h"
#include "../Counts/ForeignNames.h"
#include "Binary.h"

using namespace xpgo::format;

namespace xpgo::runtime {

const TargetRecord &Targets::target(uint32_t Number) const {
  size_t NumOwn = Functions.Targets.size();
  return Number <= NumOwn ? Functions.Targets.Begin[Number - 1]
                          : Functions.StockTargets.Begin[Number - 1 - NumOwn];
}

/// The one that holds \p Address, or else a free one.
uint32_t &Targets::entryFor(uintptr_t Address) const {
  auto *Entries = reinterpret_cast<uint32_t *>(Table.Bytes);
  uint32_t Index = hashAddress(Address, Bits);
  while (Entries[Index] && target(Entries[Index]).Address != Address)
    Index = (Index + 1) % (1U << Bits);
  return Entries[Index];
}

static uint32_t numTargets(const Records &Functions) {
  return Functions.Targets.size() + Functions.StockTargets.size();
}

static uint32_t tableBits(const Layout &Shape) {
  // Source coverage has no call sites, nor do the binaries that it goes with.
  if (!Shape.room() && Shape.header().Version == raw::Version)
    return 0;
  return 33 - __builtin_clz(numTargets(Shape.records())); // At most half full.
}

Targets::Targets(const Layout &Shape)
    : Functions(Shape.records()), Bits(tableBits(Shape)),
      Table(Bits ? sizeof(uint32_t) << Bits : 0) {
  uint32_t Count = Table.Bytes ? numTargets(Functions) : 0;
  for (uint32_t Number = 1; Number <= Count; ++Number)
    if (uintptr_t Address = target(Number).Address)
      if (uint32_t &Entry = entryFor(Address); !Entry)
        Entry = Number;
}

const FunctionRecord *Targets::find(uintptr_t Address) const {
  uint32_t Number = Table.Bytes ? entryFor(Address) : 0;
  return Number ? &target(Number).function() : nullptr;
}

uint32_t identifyForeign(Process &Shared, Counts Shard, uintptr_t Address) {
  const FunctionRecord *Found = nullptr;
  forEachLoadedBinary(Shared, [&](Binary &Each) {
    Found = Found ? Found : Each.Reachable.find(Address);
  });
  // A function of stock Clang's has no name of its own.
  return Found && Found->NameSize
             ? nameForeign(Shard,
                           {Found->NameHash, Found->name(), Found->NameSize})
             : 0;
}

} // namespace xpgo::runtime
