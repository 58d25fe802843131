//===- RegionFinder.h - Find the code that a coverage region stands for ---===//

#ifndef XPGO_INSTRUMENT_REGIONFINDER_H
#define XPGO_INSTRUMENT_REGIONFINDER_H

#include "llvm/IR/Dominators.h"
#include "llvm/IR/Instructions.h"
#include "llvm/ProfileData/Coverage/CoverageMapping.h"

namespace xpgo {

/// Where to count: each time that an instruction is reached, or only when a
/// condition has a given value there.
struct CountingPoint {
  llvm::Instruction *Before;
  llvm::Value *Condition = nullptr;
  bool When = true;
};

/// Their counts add up. Code that cannot run has none.
using CountingPoints = llvm::SmallVector<CountingPoint, 1>;

/// Works on a function as Clang's front end left it, and changes nothing.
class RegionFinder {
public:
  using Counter = llvm::coverage::Counter;

  /// \p Increments are all the markers of the function's counters.
  RegionFinder(llvm::Function &F, llvm::ArrayRef<llvm::CallInst *> Increments,
               llvm::ArrayRef<llvm::coverage::CounterExpression> Expressions);

  /// The switch that has a case among the counters of \p Cases, or null.
  llvm::SwitchInst *findSwitch(Counter Cases) const;

  /// Where a condition goes the way of \p Other, and not of Clang's counter
  /// \p Counted. Ask for these before any region.
  std::optional<CountingPoints> findOtherSide(Counter Counted, Counter Other);

  /// Where the regions with this count start.
  std::optional<CountingPoints> findRegion(Counter Count) const;

private:
  /// A counter or an expression, on the synthetic flow.
  struct Evaluation {
    uint64_t Flow = 0;
    llvm::CallInst *Last = nullptr; ///< Of its increments, in layout order.
  };

  void evaluateExpressions(
      llvm::ArrayRef<llvm::coverage::CounterExpression> Expressions);
  Evaluation evaluate(Counter Count) const;
  uint32_t positionOf(const llvm::Instruction *I) const;
  std::optional<CountingPoints> findWaysPast(llvm::BasicBlock *Taken) const;

  llvm::DominatorTree Dominators;
  llvm::DenseMap<const llvm::BasicBlock *, uint32_t> Positions;
  std::vector<uint64_t> BlockFlows;
  llvm::DenseMap<unsigned, Evaluation> Counters;
  llvm::DenseSet<unsigned> RepeatedCounters;
  std::vector<std::optional<Evaluation>> Evaluated;
  /// In layout order.
  std::map<uint64_t, CountingPoints> PointsByFlow;
  /// By how much the mapping overstates the flow into an increment's branch.
  llvm::DenseMap<const llvm::CallInst *, uint64_t> Excess;
};

} // namespace xpgo

#endif
