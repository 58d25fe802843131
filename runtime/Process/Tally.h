//===- Tally.h - A sum of counts in memory --------------------------------===//

#ifndef XPGO_RUNTIME_PROCESS_TALLY_H
#define XPGO_RUNTIME_PROCESS_TALLY_H

#include "../Counts/Counts.h"
#include "../Platform/Memory.h"

namespace xpgo::runtime {

/// It takes memory when it is first added to. It needs a SignalGuard.
class Tally {
public:
  explicit Tally(const Layout &Shape)
      : Shape(Shape), Memory(Shape.size(), Pages::OnDemand) {}

  bool isEmpty() const { return !HasCounts; }
  /// \p Add returns whether it added anything. Returns false, with no call, if
  /// there is no memory.
  bool add(FunctionRef<bool(Counts)> Add);
  void addTo(Counts Sum) const;
  /// Takes all of \p Other, and leaves that empty.
  void absorb(Tally &Other);
  void clear();

private:
  const Layout &Shape;
  Pages Memory;
  bool HasCounts = false;
};

} // namespace xpgo::runtime

#endif
