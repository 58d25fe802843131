//===- Transfer.h - Add what one set of counts has gained to another ------===//
//
// Every sum, reset and move is one of these: `Sum += Now - Before`, count by
// count and never below zero. A thread may be counting in Now meanwhile.
//
// Each count is added and then settled before the next is read. So a kill
// leaves at most one count in both places, and none in neither.
//
//===----------------------------------------------------------------------===//

#ifndef XPGO_RUNTIME_COUNTS_TRANSFER_H
#define XPGO_RUNTIME_COUNTS_TRANSFER_H

#include "Counts.h"

namespace xpgo::runtime {

class Transfer {
public:
  /// What becomes of the counts that were gained.
  enum Settling : uint8_t {
    Keep,    ///< Nothing: the next transfer will find them again.
    Advance, ///< Before becomes Now.
    Rewind,  ///< Now becomes Before. Nothing may be counting in it.
  };

  /// A null \p Before is all zeros, and a null \p Sum drops the counts.
  Transfer(Counts Now, Counts Before, Counts Sum, Settling How)
      : Now(Now), Before(Before), Sum(Sum), How(How) {}

  /// Turns a call target of Now into one of Sum, where just one of the two is
  /// in the sections.
  FunctionRef<uintptr_t(uintptr_t)> Translate;
  /// Is told of each part of Now that has gained.
  FunctionRef<void(const volatile void *Part, size_t Size)> OnGain;

  /// Returns whether anything was gained. It copies no foreign names.
  bool all();
  /// The same for the counts between two offsets of a shard. Calls must come in
  /// ascending order, and the layout must be sorted.
  bool part(size_t Begin, size_t End);
  /// The same for the bitmaps alone.
  bool bitmaps();

private:
  void noteGain(const volatile void *Part, size_t Size);
  /// Of counts, or of the bytes of bitmaps.
  template <typename Word>
  void words(Region Part, uintptr_t Place, size_t Count, size_t Stride = 1);
  void callSite(uintptr_t Place);
  void valuesOf(const FunctionRecord &Function);
  bool involvesSections() const {
    return Now.isInSections() || Sum.isInSections();
  }
  size_t sizeOf(Region Part) const;

  Counts Now, Before, Sum;
  Settling How;
  size_t NumWithValuesDone = 0;
  bool HasGained = false;
};

} // namespace xpgo::runtime

#endif
