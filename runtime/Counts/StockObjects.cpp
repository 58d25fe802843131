//===- StockObjects.cpp - Functions that stock Clang instrumented ---------===//

#include "StockObjects.h"

using namespace xpgo::format;

// Each section gets a harmless entry, so that its bounds are always defined:
// gold cannot link a symbol that is hidden, weak and undefined. The bounds are
// read from memory, since s390x has no instruction for an odd address.
#define XPGO_STOCK_SECTION(Bounds, Name, Type, ...)                            \
  [[gnu::section(#Name), gnu::retain,                                          \
    gnu::used]] static Type Bounds##Filler __VA_ARGS__;                        \
  extern "C" [[gnu::visibility("hidden")]] char __start_##Name[],              \
      __stop_##Name[];                                                         \
  static char *const volatile Bounds[] = {__start_##Name, __stop_##Name};
XPGO_STOCK_SECTION(StockData, __llvm_prf_data, xpgo::runtime::raw::Record)
XPGO_STOCK_SECTION(StockCounters, __llvm_prf_cnts, uint64_t)
XPGO_STOCK_SECTION(StockBits, __llvm_prf_bits, char)
XPGO_STOCK_SECTION(StockNames, __llvm_prf_names, const char, [] = {1, 0, '_'})

namespace xpgo::runtime {

static Span<const raw::Record> stockRecords() {
  return {reinterpret_cast<raw::Record *>(StockData[0]),
          reinterpret_cast<raw::Record *>(StockData[1])};
}

static Span<char> stockSection(Region Part) {
  if (Part == Counters)
    return {StockCounters[0], StockCounters[1]};
  return {StockBits[0], StockBits[1]};
}

/// Of a record's counters or bitmap, in their section.
static size_t offsetIn(Region Part, const raw::Record &Record) {
  uintptr_t Distance = Part == Counters ? Record.Counters : Record.Bitmap;
#ifdef __mips64
  Distance = static_cast<int32_t>(Distance); // GNU ld leaves out the sign.
#endif
  return reinterpret_cast<uintptr_t>(&Record) + Distance -
         reinterpret_cast<uintptr_t>(stockSection(Part).Begin);
}

bool StockObjects::areReadable() {
  if ((StockData[1] - StockData[0]) % sizeof(raw::Record))
    return false;
  for (const raw::Record &Record : stockRecords()) {
    auto Fits = [&](Region Part, uint64_t Size) {
      size_t Offset = offsetIn(Part, Record), Room = stockSection(Part).size();
      return Offset < Room && Size <= Room - Offset;
    };
    if (&Record != &StockDataFiller &&
        (!Record.NumCounters ||
         !Fits(Counters, Record.NumCounters * sizeof(uint64_t)) ||
         (Record.NumBitmapBytes && !Fits(Bitmaps, Record.NumBitmapBytes))))
      return false;
  }
  return true;
}

size_t StockObjects::memorySize() {
  size_t Count = stockRecords().size();
  return Count > 1 ? Count * (sizeof(FunctionRecord) + sizeof(TargetRecord))
                   : 0;
}

void StockObjects::join(char *Memory, Records &Functions) {
  auto Append = [&](Region Part, size_t Size) -> uintptr_t {
    RegionExtent &Extent = Functions.Extents[Part];
    Extent.Size += Size;
    return Size ? Extent.Begin + Extent.Size - Size : 0;
  };
  Sections[Counters] = stockSection(Counters);
  Sections[Bitmaps] = stockSection(Bitmaps);
  Places[Counters] = Append(Counters, stockSection(Counters).size());
  Places[Bitmaps] = Append(Bitmaps, alignTo(stockSection(Bitmaps).size(), 8));

  size_t Count = stockRecords().size();
  StandIns = reinterpret_cast<FunctionRecord *>(Memory);
  auto *Targets = reinterpret_cast<TargetRecord *>(StandIns + Count);
  for (size_t Index = 0; Index < Count; ++Index) {
    const raw::Record &Record = stockRecords().Begin[Index];
    FunctionRecord &StandIn = StandIns[Index];
    StandIn.Flags = FunctionRecord::HasAddresses;
    StandIn.NameHash = Record.NameHash;
    StandIn.Hash = Record.Hash;
    StandIn.NumCounters = Record.NumCounters;
    StandIn.NumBitmapBytes = Record.NumBitmapBytes;
    StandIn.NumCallSites = Record.NumSites[raw::CallTarget];
    StandIn.NumSizeSites = Record.NumSites[raw::MemorySize];
    StandIn.Places[Counters] = Places[Counters] + offsetIn(Counters, Record);
    if (Record.NumBitmapBytes)
      StandIn.Places[Bitmaps] = Places[Bitmaps] + offsetIn(Bitmaps, Record);
    StandIn.Places[Values] = Append(Values, sizeIn(Values, StandIn));
    StandIn.Places[Caches] = Append(Caches, sizeIn(Caches, StandIn));
    Targets[Index].Address = Record.Function;
    Targets[Index].RecordPlace = reinterpret_cast<char *>(&StandIn) -
                                 reinterpret_cast<char *>(&Targets[Index]);
  }
  Functions.StandIns = {StandIns, StandIns + Count};
  Functions.StockTargets = {Targets, Targets + Count};
  Functions.StockNames = {StockNames[0], StockNames[1]};
}

const FunctionRecord *StockObjects::standInFor(const void *Record) const {
  return exist() ? StandIns + (static_cast<const raw::Record *>(Record) -
                               stockRecords().Begin)
                 : nullptr;
}

void StockObjects::moveTo(Counts Sum) const {
  if (!exist())
    return;
  auto Move = [&]<typename Word>(Region Part, Word, auto Combine) {
    auto *From = reinterpret_cast<Word *>(Sections[Part].Begin);
    size_t Count = Sections[Part].size() / sizeof(Word);
    for (size_t Index = 0; Index < Count; ++Index) {
      if (Word Value = From[Index]) {
        From[Index] = 0;
        if (Sum)
          Combine(Sum.at<Word>(Part, Places[Part])[Index], Value);
      }
    }
  };
  Move(Counters, uint64_t(), [](uint64_t &To, uint64_t More) { To += More; });
  Move(Bitmaps, uint8_t(), [](uint8_t &To, uint8_t More) { To |= More; });
}

} // namespace xpgo::runtime
