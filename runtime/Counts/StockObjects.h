//===- StockObjects.h - Functions that stock Clang instrumented -----------===//
//
// They count in sections of their own, and have another kind of record. Each
// gets a stand-in record, and with that a place in every shard.
//
//===----------------------------------------------------------------------===//

#ifndef XPGO_RUNTIME_COUNTS_STOCKOBJECTS_H
#define XPGO_RUNTIME_COUNTS_STOCKOBJECTS_H

#include "Counts.h"

namespace xpgo::runtime {

class StockObjects {
public:
  /// False if some are from a version of Clang whose records differ.
  static bool areReadable();
  static size_t memorySize();

  /// Makes the stand-ins in \p Memory, which must be zero, and adds them to
  /// \p Functions. Without this call, the objects are ignored.
  void join(char *Memory, Records &Functions);

  bool exist() const { return StandIns != nullptr; }
  /// \p Record is what their code passes to the runtime. Null if it is ignored.
  const FunctionRecord *standInFor(const void *Record) const;
  /// Zeroes their counters and bitmaps, after adding them to \p Sum if that is
  /// not null.
  void moveTo(Counts Sum) const;

private:
  FunctionRecord *StandIns = nullptr;
  Span<char> Sections[format::NumRegions];
  /// The places that their counters and bitmaps have been given.
  uintptr_t Places[format::NumRegions] = {};
};

} // namespace xpgo::runtime

#endif
