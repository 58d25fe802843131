//===- Mark.cpp - A copy of a shard's values at some moment ---------------===//

#include "Mark.h"

namespace xpgo::runtime {
namespace {

struct PackedWord {
  uint64_t Index, Value;
};

} // namespace

void Mark::clear(bool IsToBeKnown) {
  NumPacked = 0;
  Memory.clear();
  IsKnown = IsToBeKnown;
}

void Mark::takeFrom(Mark &Other) {
  clear(Other.IsKnown);
  Memory.takeFrom(Other.Memory);
  NumPacked = Other.NumPacked;
  Other.clear(/*IsToBeKnown=*/true);
}

bool Mark::pack(Counts Live, FunctionRef<void(const Transfer &)> Scan) {
  clear(/*IsToBeKnown=*/false);
  auto *List = reinterpret_cast<PackedWord *>(Memory.provide());
  if (!List)
    return false;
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
    return {Shape, Memory.Bytes};
  Pages Unpacked(Shape.size());
  auto *Words = reinterpret_cast<uint64_t *>(Unpacked.Bytes);
  const auto *List = reinterpret_cast<const PackedWord *>(Memory.Bytes);
  for (size_t Next = 0; Words && Next < NumPacked; ++Next)
    Words[List[Next].Index] = List[Next].Value;
  clear(/*IsToBeKnown=*/Words != nullptr);
  Memory.takeFrom(Unpacked);
  return {Shape, Memory.Bytes};
}

Counts Mark::toUpdate() {
  if (!counts() && Memory.provide())
    IsKnown = true;
  return {Shape, Memory.Bytes};
}

} // namespace xpgo::runtime
