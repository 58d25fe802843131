//===- CheapestPlaces.h - Compute a value where it costs least ------------===//

#ifndef XPGO_INSTRUMENT_CHEAPESTPLACES_H
#define XPGO_INSTRUMENT_CHEAPESTPLACES_H

#include "llvm/Analysis/BlockFrequencyInfo.h"
#include "llvm/Analysis/BranchProbabilityInfo.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"

namespace xpgo {

/// Valid for as long as the function's blocks and edges stay as they are.
class CheapestPlaces {
public:
  /// Nothing is computed above \p Top, which must dominate every use.
  explicit CheapestPlaces(llvm::BasicBlock &Top);

  /// Emits the value before an instruction.
  using Emitter = llvm::function_ref<llvm::Value *(llvm::Instruction *Before)>;

  /// Gives each use of \p Placeholder one of the values that \p Emit makes.
  void compute(llvm::Instruction &Placeholder, Emitter Emit) const;

private:
  llvm::DominatorTree Dominators;
  llvm::LoopInfo Loops;
  llvm::BranchProbabilityInfo Probabilities;
  llvm::BlockFrequencyInfo Frequencies;
  const llvm::DomTreeNode *Root;
};

} // namespace xpgo

#endif
