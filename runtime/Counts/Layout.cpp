//===- Layout.cpp - A shard, laid out as a raw profile --------------------===//

#include "Layout.h"

using namespace xpgo::format;

/// Instrumented objects define it, except for those of Clang's front end.
extern "C" [[gnu::weak]] const uint64_t __llvm_profile_raw_version =
    xpgo::runtime::raw::Version;

namespace xpgo::runtime {

/// Mixing is slow, and every run does this, so a function is summed first.
void Layout::sign(const FunctionRecord &Function) {
  uint64_t Sum = Function.NameHash;
  auto Add = [&](uint64_t Word) { Sum = Sum * 0x100000001b3 + Word; };
  Add(Function.Hash);
  Add(uint64_t{Function.NumCounters} << 32 | Functions.idOf(Function));
  Add(uint64_t{Function.NumBitmapBytes} << 32 |
      uint64_t{Function.NumCallSites} << 16 | Function.NumSizeSites);
  if (Function.FingerprintSize)
    Add(Function.fingerprintHash());
  for (unsigned Part = 0; Part < NumRegions; ++Part)
    if (Function.uses(Region(Part)))
      Add(Function.start(Region(Part)) - Functions.Extents[Part].Begin);
  for (uint32_t Index = 0; Index < Function.NumLeakCounters; ++Index)
    Add(Function.leakKeys()[Index]);
  Signature = mix(Signature, Sum);
}

Layout::Layout(const Records &Functions, Span<const uint8_t> BuildId)
    : Functions(Functions), BuildId(BuildId) {
  size_t NamesSize = Functions.StockNames.size(), NumCallSites = 0;
  uint64_t Kind = 0;
  Functions.forEach([&](const FunctionRecord &Function) {
    ++NumFunctions;
    NumWithValues += Function.uses(Values);
    NamesSize += Function.NameSize ? raw::nameEntrySize(Function.NameSize) : 0;
    NumCallSites += Function.NumCallSites;
    Flags |= Function.Flags;
    Kind |= Function.Kind;
    sign(Function);
  });
#ifdef __linux__ // Firmware calls no other binary.
  constexpr size_t MinRoom = 128;
  Room = NumCallSites ? MinRoom + NumCallSites / 4 : 0;
#endif
  NamesSize += Room ? raw::nameEntrySize(nameRoomSize()) : 0;

  // The variable is out of sight in an object whose symbols were made local,
  // and an object from another Clang may have brought another version.
  if (uint64_t Declared = __llvm_profile_raw_version >> KindShift)
    Kind = Declared;
  Header = raw::emptyHeader(raw::Version | Kind << KindShift);
  Header.BinaryIdsSize = BuildId.size() ? 8 + alignTo(BuildId.size(), 8) : 0;
  Header.NumRecords = NumFunctions + Room;
  Header.PaddingBeforeCounters = sizeof(uint64_t) + sizeof(Tag);
  // The last counter stays zero, for the records that have none.
  Header.NumCounters = Functions.Extents[Counters].Size / 8 + 1;
  Header.NumBitmapBytes = Functions.Extents[Bitmaps].Size;
  Header.NamesSize = alignTo(NamesSize, 8);
  Offsets[Counters] = Header.countersOffset();
  Offsets[Bitmaps] = Offsets[Counters] + Header.NumCounters * 8;
  Offsets[Values] = Header.namesOffset() + Header.NamesSize;
  Header.CountersDelta = Offsets[Counters] - Header.recordsOffset();
  Header.BitmapsDelta = Offsets[Bitmaps] - Header.recordsOffset();
  Size = Offsets[Values] + Functions.Extents[Values].Size;

  for (uint8_t Byte : BuildId)
    Signature = mix(Signature, Byte);
  uint64_t Words[] = {Tag::CurrentMagic, Header.Magic, Header.Version, Size};
  for (uint64_t Word : Words)
    Signature = mix(Signature, Word);
}

/// Shell sort: qsort may call malloc. Linkers rarely leave it any work.
static void sortByValues(const FunctionRecord **List, size_t Size) {
  auto Precedes = [](const FunctionRecord *Left, const FunctionRecord *Right) {
    return Left->start(Values) < Right->start(Values);
  };
  size_t Sorted = 1;
  while (Sorted < Size && Precedes(List[Sorted - 1], List[Sorted]))
    ++Sorted;
  for (size_t Gap = Sorted < Size ? Size : 1; Gap > 1;) {
    Gap = Gap / 3 + 1;
    for (size_t Next = Gap; Next < Size; ++Next) {
      const FunctionRecord *Moving = List[Next];
      size_t Hole = Next;
      for (; Hole >= Gap && Precedes(Moving, List[Hole - Gap]); Hole -= Gap)
        List[Hole] = List[Hole - Gap];
      List[Hole] = Moving;
    }
  }
}

void Layout::sortRecords(void *Memory) {
  auto **List = static_cast<const FunctionRecord **>(Memory);
  const FunctionRecord **With = List, **Without = List + NumWithValues;
  Functions.forEach([&](const FunctionRecord &Function) {
    *(Function.uses(Values) ? With : Without)++ = &Function;
  });
  sortByValues(List, NumWithValues);
  Order = {List, List + NumFunctions};
}

} // namespace xpgo::runtime
