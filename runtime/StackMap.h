//===- StackMap.h - Where the program has put stacks of its own -----------===//
//
// No call lists them, so instrumented code tells of each at makecontext and
// sigaltstack. Nothing tells when one is freed. So this is a set of addresses,
// which does not grow when they are used again.
//
//===----------------------------------------------------------------------===//

#ifndef XPGO_RUNTIME_STACKMAP_H
#define XPGO_RUNTIME_STACKMAP_H

#include "System.h"

namespace xpgo::runtime {

/// How much of the top of any stack is searched.
constexpr size_t MaxStackSize = 16 << 20;

/// It takes no lock.
class StackMap {
public:
  void add(const stack_t &Stack);
  void destroy();
  bool isEmpty() const { return !__atomic_load_n(&First, __ATOMIC_RELAXED); }

  /// Gives \p Visit the bounds of each part that it has of a range.
  template <typename Visitor>
  void forEachPartOf(uintptr_t Start, uintptr_t End, Visitor Visit) const {
    uintptr_t Lowest = Start / PartSize, Highest = (End - 1) / PartSize;
    for (const Region *Each = __atomic_load_n(&First, __ATOMIC_ACQUIRE); Each;
         Each = Each->Next)
      for (uintptr_t Part = Lowest < Each->FirstPart ? Each->FirstPart : Lowest;
           Part <= Highest && Each->spans(Part); ++Part)
        if (Each->Bits[Part % Region::NumParts / 32] >> Part % 32 & 1)
          Visit(Part == Lowest ? Start : Part * PartSize,
                Part == Highest ? End : (Part + 1) * PartSize);
  }

private:
  static constexpr size_t PartSize = 64 << 10;

  struct Region {
    static constexpr size_t NumParts = 16384;
    bool spans(uintptr_t Part) const { return Part - FirstPart < NumParts; }

    Region *Next;
    uintptr_t FirstPart;
    uint32_t Bits[NumParts / 32];
  };

  /// Null if there is no memory.
  Region *regionOf(uintptr_t Part);

  Region *First = nullptr;
};

} // namespace xpgo::runtime

#endif
