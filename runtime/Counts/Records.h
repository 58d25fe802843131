//===- Records.h - The instrumented functions of this binary --------------===//

#ifndef XPGO_RUNTIME_COUNTS_RECORDS_H
#define XPGO_RUNTIME_COUNTS_RECORDS_H

#include "../Format.h"
#include "../Platform/Bytes.h"

namespace xpgo::runtime {

using format::FunctionRecord;
using format::Region;

inline format::ValueLayout valueLayoutOf(const FunctionRecord &Function) {
  return {Function.NumCallSites, Function.NumSizeSites,
          Function.NumLeakCounters};
}

/// The bytes that \p Function takes in a region.
size_t sizeIn(Region Part, const FunctionRecord &Function);

/// Where a region's section is.
struct RegionExtent {
  uintptr_t Begin = 0;
  size_t SectionSize = 0;
  /// With the space of stock Clang's functions, whose places are as if it
  /// followed the section.
  size_t Size = 0;
};

struct Records {
  /// Finds them by the bounds of their sections. A use of this makes GNU ld
  /// keep the records of dead functions.
  static Records inSections();
  /// Finds them without those bounds, in the segment that holds anchor().
  static Records inSegment(Span<const char> Segment);
  static const void *anchor();

  /// Without \p WithStock, it visits only those that xpgo compiled.
  template <typename Visitor>
  void forEach(Visitor Visit, bool WithStock = true) const {
    Span<const FunctionRecord> Groups[] = {Own, StandIns};
    for (unsigned Group = 0; Group <= WithStock; ++Group)
      for (const FunctionRecord &Function : Groups[Group])
        if (Function.NameHash)
          Visit(Function);
  }

  /// What stands for \p Function in a call site. It is the same in every run.
  uint32_t idOf(const FunctionRecord &Function) const {
    bool IsOwn = &Function >= Own.Begin && &Function < Own.End;
    return 1 + (IsOwn ? &Function - Own.Begin
                      : Own.size() + (&Function - StandIns.Begin));
  }

  Span<const FunctionRecord> Own;
  Span<const format::TargetRecord> Targets;
  RegionExtent Extents[format::NumRegions];

  // StockObjects fills these in.
  Span<const FunctionRecord> StandIns;
  Span<const format::TargetRecord> StockTargets;
  Span<const char> StockNames;
};

} // namespace xpgo::runtime

#endif
