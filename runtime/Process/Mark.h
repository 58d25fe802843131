//===- Mark.h - A copy of a shard's values at some moment -----------------===//
//
// Every run that adds to a profile takes one, and few ever read it. So it
// starts as a list of the words that are not zero, which fills far fewer pages.
//
//===----------------------------------------------------------------------===//

#ifndef XPGO_RUNTIME_PROCESS_MARK_H
#define XPGO_RUNTIME_PROCESS_MARK_H

#include "../Counts/Transfer.h"
#include "../Platform/Memory.h"

namespace xpgo::runtime {

/// It needs a SignalGuard.
class Mark {
public:
  explicit Mark(const Layout &Shape)
      : Shape(Shape), Memory(Shape.size(), Pages::OnDemand) {}

  /// If not, it reads as zeros although the shard held counts.
  bool isKnown() const { return IsKnown; }
  bool hasMemory() const { return !Memory.isMissing(); }
  void clear(bool IsToBeKnown);
  /// Leaves \p Other all zeros.
  void takeFrom(Mark &Other);

  /// Copies \p Live, through which \p Scan runs a transfer. Returns false if
  /// there is no memory, or the list would be no smaller.
  bool pack(Counts Live, FunctionRef<void(const Transfer &)> Scan);
  /// Null if it is all zeros.
  Counts counts();
  /// For a caller that will bring it up to date. Null if there is no memory.
  Counts toUpdate();

private:
  const Layout &Shape;
  Pages Memory;
  size_t NumPacked = 0; ///< 0 if Memory is laid out as a shard.
  bool IsKnown = true;
};

} // namespace xpgo::runtime

#endif
