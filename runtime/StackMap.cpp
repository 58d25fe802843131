//===- StackMap.cpp - Where the program has put stacks of its own ---------===//

#include "StackMap.h"

namespace xpgo::runtime {

StackMap::Region *StackMap::regionOf(uintptr_t Part) {
  Region *Newest = __atomic_load_n(&First, __ATOMIC_ACQUIRE);
  for (Region *Each = Newest; Each; Each = Each->Next)
    if (Each->spans(Part))
      return Each;
  // Two threads may add the same one, which does no harm.
  auto *New = allocate<Region>();
  if (!New)
    return nullptr;
  New->Next = Newest;
  New->FirstPart = Part - Part % Region::NumParts;
  while (!__atomic_compare_exchange_n(&First, &New->Next, New, /*weak=*/true,
                                      __ATOMIC_RELEASE, __ATOMIC_RELAXED)) {
  }
  return New;
}

void StackMap::add(const stack_t &Stack) {
  uintptr_t Top = reinterpret_cast<uintptr_t>(Stack.ss_sp) + Stack.ss_size;
  size_t Size = Stack.ss_size < MaxStackSize ? Stack.ss_size : MaxStackSize;
  Region *Home = nullptr;
  for (uintptr_t Part = (Top - Size) / PartSize;
       Size && Part <= (Top - 1) / PartSize; ++Part) {
    uintptr_t Bit = Part % Region::NumParts;
    if (!Home || !Bit)
      Home = regionOf(Part);
    if (Home)
      __atomic_or_fetch(&Home->Bits[Bit / 32], 1U << Bit % 32,
                        __ATOMIC_RELAXED);
  }
}

void StackMap::destroy() {
  while (Region *Each = First) {
    First = Each->Next;
    release(Each, sizeof(*Each));
  }
}

} // namespace xpgo::runtime
