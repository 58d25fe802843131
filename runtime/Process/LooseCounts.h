//===- LooseCounts.h - Counts that are in the binary's own sections -------===//
//
// xpgo's code counts there when it has no shard, as before the runtime has
// started. Stock Clang's always does.
//
//===----------------------------------------------------------------------===//

#ifndef XPGO_RUNTIME_PROCESS_LOOSECOUNTS_H
#define XPGO_RUNTIME_PROCESS_LOOSECOUNTS_H

#include "../Counts/StockObjects.h"
#include "Targets.h"

namespace xpgo::runtime {

class LooseCounts {
public:
  /// \p IsTouched is set by whoever sends code to the sections.
  LooseCounts(Process &Shared, const Layout &Shape, const Targets &Reachable,
              const StockObjects &Stock, bool &IsTouched)
      : Shared(Shared), Shape(Shape), Reachable(Reachable), Stock(Stock),
        IsTouched(IsTouched), WasEverTouched(Shape.hasSharedCounters()) {}

  bool mayExist() const { return IsTouched || WasEverTouched || Stock.exist(); }
  /// A null \p Sum drops them. Returns whether there may have been any.
  bool moveTo(Counts Sum);
  /// The same, but it spares a fork the search for what frames from before the
  /// last move have counted since.
  void dropRecent();

private:
  bool moveOwn(Counts Sum);

  Process &Shared;
  const Layout &Shape;
  const Targets &Reachable;
  const StockObjects &Stock;
  bool &IsTouched;
  bool WasEverTouched;
};

} // namespace xpgo::runtime

#endif
