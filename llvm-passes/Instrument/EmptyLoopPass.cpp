//===- EmptyLoopPass.cpp - Count an empty loop's trips in one step --------===//
//
// The optimiser turns `for (I = 0; I < N; ++I) P[I] = 0;` into a memset, but
// the marker keeps the loop alive, with nothing left to do but count. Adding N
// once is the same as running that loop in no time, and lets LLVM delete it.
//
// A loop with two counters stays: a kill between their two adds would leave one
// of them N ahead.
//
//===----------------------------------------------------------------------===//

#include "Instrument/EmptyLoopPass.h"
#include "Instrument/Markers.h"
#include "LLVMVersion.h"
#include "llvm/IR/Dominators.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"

using namespace llvm;

namespace xpgo {

/// Null unless one plain increment is all that \p L does.
static CallInst *findOnlyEffect(const Loop &L) {
  CallInst *Only = nullptr;
  for (BasicBlock *Block : L.blocks()) {
    for (Instruction &I : *Block) {
      if (!Only && isPlainIncrement(I))
        Only = cast<CallInst>(&I);
      else if (I.mayReadOrWriteMemory() || I.mayHaveSideEffects() ||
               I.isIntDivRem())
        return nullptr;
    }
  }
  return Only;
}

PreservedAnalyses EmptyLoopPass::run(Loop &L, LoopAnalysisManager &,
                                     LoopStandardAnalysisResults &Analyses,
                                     LPMUpdater &) {
  BasicBlock *Latch = L.getLoopLatch();
  if (!L.isInnermost() || !L.getLoopPreheader() || !Latch ||
      L.getExitingBlock() != Latch || Analyses.MSSA)
    return PreservedAnalyses::all();
  CallInst *Marker = findOnlyEffect(L);
  if (!Marker || !Analyses.DT.dominates(Marker->getParent(), Latch))
    return PreservedAnalyses::all();

  ScalarEvolution &Evolution = Analyses.SE;
  const SCEV *Repeats = Evolution.getBackedgeTakenCount(&L);
  if (isa<SCEVCouldNotCompute>(Repeats))
    return PreservedAnalyses::all();
  Type *Count = Type::getInt64Ty(Marker->getContext());
  const SCEV *Trips =
      Evolution.getAddExpr(Evolution.getTruncateOrZeroExtend(Repeats, Count),
                           Evolution.getOne(Count));
  Instruction *Before = L.getLoopPreheader()->getTerminator();
  auto Expander = makeExpander<SCEVExpander>(Evolution, "trips");
  if (!Expander.isSafeToExpandAt(Trips, Before))
    return PreservedAnalyses::all();
  insertWithStep(*Marker, Expander.expandCodeFor(Trips, Count, Before), Before);
  Marker->eraseFromParent();
  return getLoopPassPreservedAnalyses();
}

} // namespace xpgo
