//===- BoundTripCountsPass.cpp - Keep the unroller from running away ------===//

#include "Use/BoundTripCountsPass.h"
#include "LLVMVersion.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;

namespace xpgo {

PreservedAnalyses BoundTripCountsPass::run(Function &F,
                                           FunctionAnalysisManager &FAM) {
  constexpr unsigned MaxTripCount = INT_MAX;
  if (F.hasProfileData())
    for (Loop *L : FAM.getResult<LoopAnalysis>(F).getLoopsInPreorder())
      boundTripCount(L, MaxTripCount);
  return PreservedAnalyses::all();
}

} // namespace xpgo
