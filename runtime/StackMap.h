//===- StackMap.h - Where the program has put stacks of its own -----------===//
//
// No call lists them, so instrumented code tells of each after makecontext and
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
  static constexpr size_t PartSize = 64 << 10;

  void add(const stack_t &Stack);
  void destroy();

  /// \p Visit is given each part's address.
  template <typename Visitor> void forEachPart(Visitor Visit) const {
    for (const Region *Each = __atomic_load_n(&First, __ATOMIC_ACQUIRE); Each;
         Each = Each->Next)
      for (size_t Word = 0; Word < Region::NumParts / 32; ++Word)
        for (uint32_t Bits = Each->Bits[Word]; Bits; Bits &= Bits - 1)
          Visit((Each->FirstPart + Word * 32 + __builtin_ctz(Bits)) * PartSize);
  }

private:
  struct Region {
    static constexpr size_t NumParts = 16384;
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
