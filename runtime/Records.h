//===- Records.h - The instrumented functions of this binary --------------===//

#ifndef XPGO_RUNTIME_RECORDS_H
#define XPGO_RUNTIME_RECORDS_H

#include "Binaries.h"
#include "RawProfile.h"

namespace xpgo::runtime {

template <typename T> struct Span {
  T *Begin = nullptr;
  T *End = nullptr;

  T *begin() const { return Begin; }
  T *end() const { return End; }
  size_t size() const { return End - Begin; }
};

/// Where a region's section is. Stock Clang's objects count elsewhere, but
/// their records are given addresses as if they followed it.
struct RegionExtent {
  uintptr_t Begin = 0;
  size_t OwnSize = 0;
  size_t Size = 0;
  Span<const char> StockSection;
};

class Records {
public:
  /// Returns false if there is no memory.
  bool find();
  void destroy();

  /// Those with value data come first, in its order.
  Span<const format::FunctionRecord *const> all() const { return All; }
  Span<const format::TargetRecord> targets() const { return Targets; }
  Span<raw::Record> stockRecords() const { return Stock; }
  Span<const char> stockNames() const;
  const RegionExtent &extent(format::Region Part) const {
    return Extents[Part];
  }
  const OwnBinary &binary() const { return Binary; }

  /// What stands for \p Function in a call site. It is the same in every run.
  uint32_t idOf(const format::FunctionRecord &Function) const {
    bool IsOwn = &Function >= Own.Begin && &Function < Own.End;
    return 1 + (IsOwn ? &Function - Own.Begin
                      : Own.size() + (&Function - StandIns));
  }

  static const format::FunctionRecord &standInFor(const raw::Record &Stock) {
    return *reinterpret_cast<const format::FunctionRecord *>(Stock.Spare);
  }
  /// \p Record is xpgo's kind or stock Clang's.
  static const format::FunctionRecord &functionOf(const void *Record) {
    const auto &Own = *static_cast<const format::FunctionRecord *>(Record);
    return Own.isCompiledByXpgo()
               ? Own
               : standInFor(*static_cast<const raw::Record *>(Record));
  }

private:
  void measureOwnSections();
  void makeStandIns();
  void putInOrder();
  size_t memorySize() const;

  OwnBinary Binary;
  Span<const format::FunctionRecord> Own;
  Span<const format::TargetRecord> Targets;
  Span<raw::Record> Stock;
  format::FunctionRecord *StandIns = nullptr; ///< One for each of Stock.
  Span<const format::FunctionRecord *const> All;
  RegionExtent Extents[format::NumRegions];
};

inline format::ValueLayout
valueLayoutOf(const format::FunctionRecord &Function) {
  return {Function.NumCallSites, Function.NumSizeSites,
          Function.NumLeakCounters};
}

inline uint32_t numSizePairs(const format::FunctionRecord &Function) {
  return Function.NumLeakCounters
             ? Function.NumLeakCounters
             : Function.NumSizeSites * format::SizeSite::NumRanges;
}

} // namespace xpgo::runtime

#endif
