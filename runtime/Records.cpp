//===- Records.cpp - The instrumented functions of this binary ------------===//

#include "Records.h"

using namespace xpgo::format;

#define XPGO_STOCK_SECTION(Type, Name)                                         \
  [[gnu::weak, gnu::visibility("hidden")]] extern Type __start_##Name[],       \
      __stop_##Name[];
extern "C" {
XPGO_STOCK_SECTION(xpgo::runtime::raw::Record, __llvm_prf_data)
XPGO_STOCK_SECTION(char, __llvm_prf_cnts)
XPGO_STOCK_SECTION(char, __llvm_prf_bits)
XPGO_STOCK_SECTION(char, __llvm_prf_names)
}

namespace xpgo::runtime {

// Naming a section's start would make GNU ld keep dead functions' records.
// Instead each section has an empty entry, and its neighbours are recognised.
[[gnu::section("xpgo_records")]] constinit FunctionRecord RecordAnchor = [] {
  FunctionRecord Empty = {};
  Empty.Magic = RecordMagic;
  return Empty;
}();
[[gnu::section("xpgo_targets")]] TargetRecord TargetAnchor = {TargetMagic, 0,
                                                              nullptr};

// gold collects the sections of a group one by one, so it would drop every
// record. It keeps any data section with "personality" in its name, and through
// that all of these two. Other linkers drop this one.
extern "C" [[gnu::visibility("hidden")]] char __start_xpgo_records[],
    __start_xpgo_targets[];
[[gnu::section(".data.xpgo_personality")]] char *KeptByGold[] = {
    __start_xpgo_records, __start_xpgo_targets};

/// Records refer to it, so that a runtime too old to read them does not link.
extern "C" const uint32_t __xpgo_reads_relative_records = 0;

static bool isEntry(const FunctionRecord &Candidate) {
  return Candidate.isCompiledByXpgo();
}

static bool isEntry(const TargetRecord &Candidate) {
  return Candidate.Magic == TargetMagic;
}

template <typename Entry>
static Span<const Entry> growFrom(const Entry *Anchor) {
  asm("" : "+r"(Anchor)); // The compiler must not take it for a lone object.
  OwnBinary Binary = OwnBinary::around(Anchor);
  auto IsEntry = [&](const Entry *Candidate) {
    return reinterpret_cast<const char *>(Candidate) >= Binary.SegmentBegin &&
           reinterpret_cast<const char *>(Candidate + 1) <= Binary.SegmentEnd &&
           isEntry(*Candidate);
  };
  Span<const Entry> Section{Anchor, Anchor + 1};
  while (IsEntry(Section.Begin - 1))
    --Section.Begin;
  while (IsEntry(Section.End))
    ++Section.End;
  return Section;
}

static size_t sizeIn(Region Part, const FunctionRecord &Function) {
  if (Part == Values)
    return valueLayoutOf(Function).Size;
  if (Part == Bitmaps)
    return alignTo(Function.NumBitmapBytes, 8);
  if (Part == Caches)
    return Function.NumCallSites * sizeof(CallCache);
  return Function.NumCounters * sizeof(uint64_t);
}

void Records::measureOwnSections() {
  struct {
    uintptr_t Begin = UINTPTR_MAX;
    uintptr_t End = 0;
  } Bounds[NumRegions];
  for (const FunctionRecord &Function : Own) {
    for (unsigned Part = 0; Part < NumRegions; ++Part) {
      if (!Function.uses(Region(Part)))
        continue;
      auto &[Begin, End] = Bounds[Part];
      uintptr_t Start = Function.start(Region(Part));
      uintptr_t Stop = Start + sizeIn(Region(Part), Function);
      Begin = Start < Begin ? Start : Begin;
      End = Stop > End ? Stop : End;
    }
  }
  for (unsigned Part = 0; Part < NumRegions; ++Part) {
    auto [Begin, End] = Bounds[Part];
    // Any address but null will do for a region with no section.
    RegionExtent &Extent = Extents[Part];
    Extent.Begin = End ? Begin : 8;
    Extent.Size = Extent.OwnSize = End ? End - Begin : 0;
  }
}

static uintptr_t addLinkedDistance(const void *From, uintptr_t Distance) {
#ifdef __mips64
  Distance = static_cast<int32_t>(Distance); // GNU ld leaves out the sign.
#endif
  return reinterpret_cast<uintptr_t>(From) + Distance;
}

void Records::makeStandIns() {
  Extents[Counters].StockSection = {__start___llvm_prf_cnts,
                                    __stop___llvm_prf_cnts};
  Extents[Bitmaps].StockSection = {__start___llvm_prf_bits,
                                   __stop___llvm_prf_bits};
  for (RegionExtent &Extent : Extents)
    Extent.Size += alignTo(Extent.StockSection.size(), 8);

  FunctionRecord *StandIn = StandIns;
  for (raw::Record &Record : Stock) {
    auto Place = [&](Region Part, uintptr_t Relative) {
      const RegionExtent &Extent = Extents[Part];
      uintptr_t Offset = addLinkedDistance(&Record, Relative) -
                         reinterpret_cast<uintptr_t>(Extent.StockSection.Begin);
      StandIn->Places[Part] = Extent.Begin + Extent.OwnSize + Offset;
    };
    auto Append = [&](Region Part) {
      RegionExtent &Extent = Extents[Part];
      if (size_t Size = sizeIn(Part, *StandIn)) {
        StandIn->Places[Part] = Extent.Begin + Extent.Size;
        Extent.Size += Size;
      }
    };
    StandIn->NameHash = Record.NameHash;
    StandIn->Hash = Record.Hash;
    StandIn->NumCounters = Record.NumCounters;
    StandIn->NumBitmapBytes = Record.NumBitmapBytes;
    StandIn->NumCallSites = Record.NumSites[raw::CallTarget];
    StandIn->NumSizeSites = Record.NumSites[raw::MemorySize];
    Place(Counters, Record.Counters);
    if (Record.NumBitmapBytes)
      Place(Bitmaps, Record.Bitmap);
    Append(Values);
    Append(Caches);
    Record.Spare = reinterpret_cast<uintptr_t>(StandIn++);
  }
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

void Records::putInOrder() {
  auto **List =
      reinterpret_cast<const FunctionRecord **>(StandIns + Stock.size());
  size_t Size = 0;
  auto Take = [&](bool WithValues) {
    Span<const FunctionRecord> Groups[] = {Own,
                                           {StandIns, StandIns + Stock.size()}};
    for (Span<const FunctionRecord> Group : Groups)
      for (const FunctionRecord &Function : Group)
        if (&Function != &RecordAnchor && Function.uses(Values) == WithValues)
          List[Size++] = &Function;
  };
  Take(/*WithValues=*/true);
  sortByValues(List, Size);
  Take(/*WithValues=*/false);
  All = {List, List + Size};
}

size_t Records::memorySize() const {
  return Stock.size() * sizeof(FunctionRecord) +
         (Own.size() + Stock.size()) * sizeof(void *);
}

bool Records::find() {
  Binary = OwnBinary::around(&RecordAnchor);
  Own = growFrom(&RecordAnchor);
  Targets = growFrom(&TargetAnchor);
  Stock = {__start___llvm_prf_data, __stop___llvm_prf_data};
  StandIns = static_cast<FunctionRecord *>(allocate(memorySize()));
  if (!StandIns)
    return false;
  measureOwnSections();
  makeStandIns();
  putInOrder();
  return true;
}

void Records::destroy() { release(StandIns, memorySize()); }

Span<const char> Records::stockNames() const {
  if (!Stock.size())
    return {};
  return {__start___llvm_prf_names, __stop___llvm_prf_names};
}

} // namespace xpgo::runtime
