//===- Mark.cpp - A copy of a shard's values at some moment ---------------===//

#include "Mark.h"
#include "../Platform/Memory.h"

namespace xpgo::runtime {
namespace {

struct PackedWord {
  uint64_t Index, Value;
};

} // namespace

void Mark::clear(bool IsToBeKnown) {
  NumPacked = 0;
  // It is forgotten first, or the child of a fork could unmap it again.
  release(__atomic_exchange_n(&Bytes, nullptr, __ATOMIC_RELAXED), Shape.size());
  IsKnown = IsToBeKnown;
}

void Mark::takeFrom(Mark &Other) {
  clear(Other.IsKnown);
  Bytes = __atomic_exchange_n(&Other.Bytes, nullptr, __ATOMIC_RELAXED);
  NumPacked = Other.NumPacked;
  Other.clear(/*IsToBeKnown=*/true);
}

bool Mark::pack(Counts Live, FunctionRef<void(const Transfer &)> Scan) {
  clear(/*IsToBeKnown=*/false);
  Bytes = allocate(Shape.size());
  if (!Bytes)
    return false;
  auto *List = reinterpret_cast<PackedWord *>(Bytes);
  const auto *Words = reinterpret_cast<const uint64_t *>(Live.bytes());
  size_t Capacity = Shape.size() / sizeof(PackedWord);
  auto Append = [&](const volatile void *Part, size_t Size) {
    size_t Offset = static_cast<const volatile char *>(Part) - Live.bytes();
    for (size_t Index = Offset / 8; Index * 8 < Offset + Size; ++Index)
      if (Words[Index] && NumPacked < Capacity)
        List[NumPacked++] = {Index, Words[Index]};
  };
  Transfer Step(Live, {}, {}, Transfer::Keep);
  Step.OnGain = Append;
  Scan(Step);
  IsKnown = NumPacked < Capacity;
  if (!IsKnown || !NumPacked)
    clear(IsKnown);
  return IsKnown;
}

Counts Mark::counts() {
  if (!NumPacked)
    return {Shape, Bytes};
  auto *Words = reinterpret_cast<uint64_t *>(allocate(Shape.size()));
  const auto *List = reinterpret_cast<const PackedWord *>(Bytes);
  for (size_t Next = 0; Words && Next < NumPacked; ++Next)
    Words[List[Next].Index] = List[Next].Value;
  clear(/*IsToBeKnown=*/Words != nullptr);
  Bytes = reinterpret_cast<char *>(Words);
  return {Shape, Bytes};
}

Counts Mark::toUpdate() {
  if (!counts())
    Bytes = allocate(Shape.size());
  IsKnown |= hasMemory();
  return {Shape, Bytes};
}

} // namespace xpgo::runtime
