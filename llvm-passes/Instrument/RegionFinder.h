//===- RegionFinder.h - Find the code that a coverage region stands for ---===//

#ifndef XPGO_INSTRUMENT_REGIONFINDER_H
#define XPGO_INSTRUMENT_REGIONFINDER_H

#include "Instrument/CoverageRecord.h"
#include "Instrument/FormulaMatcher.h"
#include "llvm/IR/Dominators.h"

namespace xpgo {

/// Their counts add up. Code that cannot run has none.
using CountingPoints = llvm::SmallVector<CountingPoint, 1>;

/// Works on a function as Clang's front end left it, and changes nothing.
class RegionFinder {
public:
  using Counter = llvm::coverage::Counter;

  /// \p Increments are all the markers of the function's counters.
  RegionFinder(llvm::Function &F, llvm::ArrayRef<llvm::CallInst *> Increments,
               const CoverageRecord &Record);

  /// The switch that has a case among the counters of \p Cases, or null.
  llvm::SwitchInst *findSwitch(Counter Cases) const;

  /// Where a condition goes the way of \p Other, and not of Clang's counter
  /// \p Counted. Ask for these before any region.
  std::optional<CountingPoints> findOtherSide(Counter Counted, Counter Other);

  /// Where the regions with this count start.
  std::optional<CountingPoints> findRegion(Counter Count) const;

private:
  bool isInDeadCondition(const llvm::Instruction &Increment) const;
  std::optional<CountingPoints> findWaysPast(llvm::BasicBlock *Taken) const;
  std::optional<CountingPoint> matchDespiteExcess(Counter Count) const;

  llvm::DominatorTree Dominators;
  FormulaMatcher AllPaths;
  /// Avoids the calls that the mapping wrongly takes to return, if any.
  std::optional<FormulaMatcher> SurvivingPaths;
  /// By how much the mapping overstates the flow through a block's branch.
  llvm::DenseMap<const llvm::BasicBlock *, uint64_t> Excess;
};

} // namespace xpgo

#endif
