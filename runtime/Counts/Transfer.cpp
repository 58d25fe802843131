//===- Transfer.cpp - Add what one set of counts has gained to another ----===//

#include "Transfer.h"
#include "CallSites.h"

using namespace xpgo::format;

namespace xpgo::runtime {

void Transfer::noteGain(const volatile void *Part, size_t Size) {
  HasGained = true;
  if (OnGain)
    OnGain(Part, Size);
}

static uint64_t minus(uint64_t Now, uint64_t Old) { return growth(Now, Old); }
static uint8_t minus(uint8_t Now, uint8_t Old) { return Now & ~Old; }
static uint64_t plus(uint64_t Old, uint64_t Gain) { return Old + Gain; }
static uint8_t plus(uint8_t Old, uint8_t Gain) { return Old | Gain; }

template <typename Word>
void Transfer::words(Region Part, uintptr_t Place, size_t Count,
                     size_t Stride) {
  auto *New = Now.at<volatile Word>(Part, Place);
  auto *Old = Before.at<volatile Word>(Part, Place);
  auto *Total = Sum.at<volatile Word>(Part, Place);
  for (size_t Index = 0; Index < Count * Stride; Index += Stride) {
    // Most are zero, and looking at the others' pages would cost memory.
    Word Value = New[Index];
    Word Gain = Value && Old ? minus(Value, Old[Index]) : Value;
    if (!Gain)
      continue;
    noteGain(&New[Index], sizeof(Word));
    if (Total)
      Total[Index] = plus(Total[Index], Gain);
    if (How == Advance)
      Old[Index] = plus(Old[Index], Gain);
    if (How == Rewind)
      New[Index] = minus(Value, Gain);
  }
}

/// An eviction empties a slot and then adds to the Others, so those are read
/// first: calls that are moving are missed for now, and never seen twice.
static CallSite copyOf(const volatile CallSite &Site) {
  CallSite Copy;
  for (unsigned Other = 0; Other < 2; ++Other)
    Copy.Others[Other] = {Site.Others[Other].Value, Site.Others[Other].Count};
  for (unsigned Slot = 0; Slot < CallSite::NumTargets; ++Slot)
    Copy.Targets[Slot] = {Site.Targets[Slot].Value, Site.Targets[Slot].Count};
  return Copy;
}

void Transfer::callSite(uintptr_t Place) {
  static constexpr CallSite Empty = {};
  CallSite &Live = *Now.at<CallSite>(Values, Place);
  if (!Live.Targets[0].Value && !Live.Others[0].Count && !Live.Others[1].Count)
    return;
  CallSite New = copyOf(Live);
  const CallSite &Old = Before ? *Before.at<CallSite>(Values, Place) : Empty;
  if (New.total() <= Old.total())
    return;
  noteGain(&Live, sizeof(Live));
  if (auto *Total = Sum.at<CallSite>(Values, Place))
    addCalls(*Total, 0,
             forEachNewCall(New, Old, [&](uintptr_t Id, uint64_t Calls) {
               addCalls(*Total, Translate ? Translate(Id) : Id, Calls);
             }));
  if (How == Advance)
    *Before.at<CallSite>(Values, Place) = New;
  if (How == Rewind)
    Live = Old;
}

void Transfer::valuesOf(const FunctionRecord &Function) {
  for (uint32_t Site = 0; Site < Function.NumCallSites; ++Site)
    callSite(callSitePlace(Function, Site));
  size_t NumPairs = Function.NumLeakCounters
                        ? Function.NumLeakCounters
                        : Function.NumSizeSites * SizeSite::NumRanges;
  words<uint64_t>(Values, sizeSitesPlace(Function) + offsetof(Pair, Count),
                  NumPairs, sizeof(Pair) / sizeof(uint64_t));
}

size_t Transfer::sizeOf(Region Part) const {
  const RegionExtent &Extent = Now.layout().records().Extents[Part];
  return involvesSections() ? Extent.SectionSize : Extent.Size;
}

bool Transfer::bitmaps() {
  words<uint8_t>(Bitmaps, Now.layout().records().Extents[Bitmaps].Begin,
                 sizeOf(Bitmaps));
  return HasGained;
}

bool Transfer::all() {
  const Records &Functions = Now.layout().records();
  words<uint64_t>(Counters, Functions.Extents[Counters].Begin,
                  sizeOf(Counters) / 8);
  Functions.forEach(
      [&](const FunctionRecord &Function) {
        if (Function.uses(Values))
          valuesOf(Function);
      },
      /*WithStock=*/!involvesSections());
  return bitmaps();
}

bool Transfer::part(size_t Begin, size_t End) {
  const Layout &Shape = Now.layout();
  struct Overlap {
    uintptr_t Place;
    size_t Size;
  };
  auto OverlapWith = [&](Region Part) -> Overlap {
    size_t Offset = Shape.offsetOf(Part), First = max(Begin, Offset);
    return {Shape.records().Extents[Part].Begin + (First - Offset),
            size_t(growth(min(End, Offset + sizeOf(Part)), First))};
  };
  Overlap InCounters = OverlapWith(Counters), InBitmaps = OverlapWith(Bitmaps);
  words<uint64_t>(Counters, InCounters.Place, InCounters.Size / 8);
  words<uint8_t>(Bitmaps, InBitmaps.Place, InBitmaps.Size);

  // A function's sites are done together, from the last function that starts at
  // or before Begin.
  Span<const FunctionRecord *const> List = Shape.withValues();
  auto StartOf = [&](size_t Index) {
    return Shape.offsetOf(*List.Begin[Index], Values);
  };
  size_t &Next = NumWithValuesDone;
  for (size_t Limit = List.size(); Next + 1 < Limit;) {
    size_t Middle = Next + (Limit - Next) / 2;
    (StartOf(Middle) <= Begin ? Next : Limit) = Middle;
  }
  for (; Next < List.size() && StartOf(Next) < End; ++Next)
    valuesOf(*List.Begin[Next]);
  return HasGained;
}

} // namespace xpgo::runtime
