//===- LooseCounts.cpp - Counts that are in the binary's own sections -----===//

#include "LooseCounts.h"
#include "../Counts/Transfer.h"

namespace xpgo::runtime {

bool LooseCounts::moveOwn(Counts Sum) {
  WasEverTouched = true;
  __atomic_store_n(&IsTouched, false, __ATOMIC_RELAXED);
  auto Identify = [&](uintptr_t Address) -> uintptr_t {
    const FunctionRecord *Own = Reachable.find(Address);
    return Own ? Shape.records().idOf(*Own)
               : identifyForeign(Shared, Sum, Address);
  };
  Transfer Move(Counts::inSections(Shape), {}, Sum, Transfer::Rewind);
  Move.Translate = Identify;
  return Move.all();
}

bool LooseCounts::moveTo(Counts Sum) {
  Stock.moveTo(Sum);
  return ((IsTouched || WasEverTouched) && moveOwn(Sum)) || Stock.exist();
}

void LooseCounts::dropRecent() {
  Stock.moveTo({});
  if (IsTouched)
    moveOwn({});
}

} // namespace xpgo::runtime
