//===- FormulaMatcher.h - Find blocks by the formula for their count ------===//

#ifndef XPGO_INSTRUMENT_FORMULAMATCHER_H
#define XPGO_INSTRUMENT_FORMULAMATCHER_H

#include "Instrument/SyntheticFlow.h"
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

/// Clang makes a cheap `C ? A : B` a select, and adds C to the counter of A.
/// Returns C, or null for any other increment.
llvm::Value *selectConditionOf(const llvm::CallInst &Increment);

/// A coverage mapping's formulas, evaluated on one synthetic flow.
class FormulaMatcher {
public:
  struct Evaluation {
    uint64_t Flow = 0;
    llvm::CallInst *Last = nullptr; ///< Of its increments, in layout order.
  };

  /// \p Increments are all the markers of the function's counters.
  FormulaMatcher(llvm::Function &F, llvm::ArrayRef<llvm::CallInst *> Increments,
                 llvm::ArrayRef<llvm::coverage::CounterExpression> Expressions,
                 const CalleeSet &Avoided);

  Evaluation evaluate(llvm::coverage::Counter Formula) const;
  uint64_t flowOf(const llvm::BasicBlock *Block) const;
  /// Finds nothing for a flow of zero, which tells no blocks apart.
  std::optional<CountingPoint> match(Evaluation Wanted) const;

private:
  void evaluateExpressions(
      llvm::ArrayRef<llvm::coverage::CounterExpression> Expressions);
  uint32_t positionOf(const llvm::Instruction *I) const;

  llvm::DenseMap<const llvm::BasicBlock *, uint32_t> Positions;
  std::vector<uint64_t> BlockFlows;
  llvm::DenseMap<unsigned, Evaluation> Counters;
  std::vector<std::optional<Evaluation>> Evaluated;
  /// Each list is in layout order.
  std::map<uint64_t, llvm::SmallVector<CountingPoint, 1>> PointsByFlow;
};

} // namespace xpgo

#endif
