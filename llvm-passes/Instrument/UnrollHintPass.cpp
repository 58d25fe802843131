//===- UnrollHintPass.cpp - Unroll a loop as if it had no markers ---------===//
//
// Programs are tuned so that their short inner loops get unrolled, after which
// values stay in registers and can be vectorised. Markers can push such a loop
// over the unroller's limit. This asks for the unrolling that they would stop.
//
//===----------------------------------------------------------------------===//

#include "Instrument/UnrollHintPass.h"
#include "Instrument/Markers.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Transforms/Utils/LoopUtils.h"
#include "llvm/Transforms/Utils/UnrollLoop.h"

using namespace llvm;

namespace xpgo {

/// LLVM warns if it cannot follow the hint, so it must be sure to.
static bool isSimple(const Loop &L) {
  return L.isInnermost() && L.isLoopSimplifyForm() && L.isSafeToClone() &&
         !L.getHeader()->hasAddressTaken() &&
         L.getExitingBlock() == L.getLoopLatch() &&
         isa<BranchInst>(L.getLoopLatch()->getTerminator());
}

PreservedAnalyses UnrollHintPass::run(Loop &L, LoopAnalysisManager &,
                                      LoopStandardAnalysisResults &Analyses,
                                      LPMUpdater &) const {
  if (!isSimple(L) || hasUnrollTransformation(&L) != TM_Unspecified)
    return PreservedAnalyses::all();
  SmallPtrSet<const Value *, 4> Markers;
  for (const BasicBlock *Block : L.blocks()) {
    for (const Instruction &I : *Block) {
      if (isPlainIncrement(I))
        Markers.insert(&I);
      else if (isa<CallBase>(I) && !isa<IntrinsicInst>(I))
        return PreservedAnalyses::all();
    }
  }
  unsigned Trips =
      Markers.empty() ? 0 : Analyses.SE.getSmallConstantTripCount(&L);
  if (!Trips)
    return PreservedAnalyses::all();

  OptimizationRemarkEmitter Remarks(L.getHeader()->getParent(), nullptr);
  auto Limits = gatherUnrollingPreferences(
      &L, Analyses.SE, Analyses.TTI, /*BFI=*/nullptr, /*PSI=*/nullptr, Remarks,
      OptLevel, {}, {}, {}, {}, {}, {});
  auto Fits = [&](const SmallPtrSetImpl<const Value *> &Free) {
    UnrollCostEstimator Cost(&L, Analyses.TTI, Free, Limits.BEInsns);
    return Cost.canUnroll() &&
           Cost.getUnrolledLoopSize(Limits, Trips) < Limits.Threshold;
  };
  // The limit on trips keeps a loop of nothing but markers from growing huge.
  if (Trips * Markers.size() >= Limits.Threshold || !Fits(Markers) ||
      Fits(SmallPtrSet<const Value *, 1>()))
    return PreservedAnalyses::all();
  addStringMetadataToLoop(&L, "llvm.loop.unroll.count", Trips);
  return getLoopPassPreservedAnalyses();
}

} // namespace xpgo
