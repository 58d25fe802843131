//===- Tally.cpp - A sum of counts in memory ------------------------------===//

#include "Tally.h"
#include "../Counts/ForeignNames.h"
#include "../Counts/Transfer.h"
#include "../Platform/Memory.h"

namespace xpgo::runtime {

bool Tally::add(FunctionRef<bool(Counts)> Add) {
  Bytes = Bytes ? Bytes : allocate(Shape.size());
  if (Bytes)
    HasCounts |= Add({Shape, Bytes});
  return Bytes != nullptr;
}

void Tally::addTo(Counts Sum) const {
  if (!HasCounts)
    return;
  copyForeignNames(Sum, {Shape, Bytes});
  Transfer({Shape, Bytes}, {}, Sum, Transfer::Keep).all();
}

void Tally::absorb(Tally &Other) {
  if (HasCounts) {
    Other.addTo({Shape, Bytes});
  } else {
    clear();
    Bytes = __atomic_exchange_n(&Other.Bytes, nullptr, __ATOMIC_RELAXED);
    HasCounts = Other.HasCounts;
  }
  Other.clear();
}

void Tally::clear() {
  HasCounts = false;
  // It is forgotten first, or the child of a fork could unmap it again.
  release(__atomic_exchange_n(&Bytes, nullptr, __ATOMIC_RELAXED), Shape.size());
}

} // namespace xpgo::runtime
