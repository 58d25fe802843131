//===- Tally.cpp - A sum of counts in memory ------------------------------===//

#include "Tally.h"
#include "../Counts/ForeignNames.h"
#include "../Counts/Transfer.h"

namespace xpgo::runtime {

bool Tally::add(FunctionRef<bool(Counts)> Add) {
  if (Memory.provide())
    HasCounts |= Add({Shape, Memory.Bytes});
  return !Memory.isMissing();
}

void Tally::addTo(Counts Sum) const {
  if (!HasCounts)
    return;
  copyForeignNames(Sum, {Shape, Memory.Bytes});
  Transfer({Shape, Memory.Bytes}, {}, Sum, Transfer::Keep).all();
}

void Tally::absorb(Tally &Other) {
  if (HasCounts) {
    Other.addTo({Shape, Memory.Bytes});
  } else {
    Memory.takeFrom(Other.Memory);
    HasCounts = Other.HasCounts;
  }
  Other.clear();
}

void Tally::clear() {
  HasCounts = false;
  Memory.clear();
}

} // namespace xpgo::runtime
