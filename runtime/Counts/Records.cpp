//===- Records.cpp - The instrumented functions of this binary ------------===//

#include "Records.h"

using namespace xpgo::format;

#pragma GCC visibility push(hidden)
extern "C" const FunctionRecord __start_xpgo_records[], __stop_xpgo_records[];
extern "C" const TargetRecord __start_xpgo_targets[], __stop_xpgo_targets[];
#pragma GCC visibility pop

namespace xpgo::runtime {

// Each section has an empty entry, from which its neighbours can be found.
[[gnu::section("xpgo_records")]] constinit FunctionRecord RecordAnchor = [] {
  FunctionRecord Empty = {};
  Empty.Magic = RecordMagic;
  return Empty;
}();
[[gnu::section("xpgo_targets")]] TargetRecord TargetAnchor = {TargetMagic, 0,
                                                              0};

// gold collects the sections of a group one by one, so it would drop every
// record. It keeps any data section with "personality" in its name, and through
// that all of these two. Other linkers drop this one.
[[gnu::section(".data.xpgo_personality")]] const void *KeptByGold[] = {
    __start_xpgo_records, __start_xpgo_targets};

size_t sizeIn(Region Part, const FunctionRecord &Function) {
  if (Part == Values)
    return valueLayoutOf(Function).Size;
  if (Part == Bitmaps)
    return alignTo(Function.NumBitmapBytes, 8);
  if (Part == Caches)
    return Function.NumCallSites * sizeof(CallCache) +
           countdownsSize(Function.Flags >> FunctionRecord::CountdownShift);
  return Function.NumCounters * sizeof(uint64_t);
}

static Records measure(Span<const FunctionRecord> Own,
                       Span<const TargetRecord> Targets) {
  uintptr_t Lowest[NumRegions] = {}, Highest[NumRegions] = {};
  for (const FunctionRecord &Function : Own) {
    for (unsigned Part = 0; Part < NumRegions; ++Part) {
      if (!Function.uses(Region(Part)))
        continue;
      uintptr_t Start = Function.start(Region(Part));
      Lowest[Part] = Highest[Part] ? min(Lowest[Part], Start) : Start;
      Highest[Part] =
          max(Highest[Part], Start + sizeIn(Region(Part), Function));
    }
  }
  Records Found;
  Found.Own = Own;
  Found.Targets = Targets;
  for (unsigned Part = 0; Part < NumRegions; ++Part) {
    size_t Size = Highest[Part] - Lowest[Part];
    // Any address but null will do for a region with no section.
    Found.Extents[Part] = {Size ? Lowest[Part] : 8, Size, Size};
  }
  return Found;
}

Records Records::inSections() {
  return measure({__start_xpgo_records, __stop_xpgo_records},
                 {__start_xpgo_targets, __stop_xpgo_targets});
}

template <typename Entry>
static Span<const Entry> growFrom(const Entry *Anchor,
                                  Span<const char> Segment) {
  asm("" : "+r"(Anchor)); // The compiler must not take it for a lone object.
  auto IsEntry = [&](const Entry *Candidate) {
    return reinterpret_cast<const char *>(Candidate) >= Segment.Begin &&
           reinterpret_cast<const char *>(Candidate + 1) <= Segment.End &&
           Candidate->Magic == Anchor->Magic;
  };
  Span<const Entry> Section{Anchor, Anchor + 1};
  while (IsEntry(Section.Begin - 1))
    --Section.Begin;
  while (IsEntry(Section.End))
    ++Section.End;
  return Section;
}

Records Records::inSegment(Span<const char> Segment) {
  return measure(growFrom(&RecordAnchor, Segment),
                 growFrom(&TargetAnchor, Segment));
}

const void *Records::anchor() { return &RecordAnchor; }

} // namespace xpgo::runtime
