//===- CopyPass.cpp - Make busy functions count only in bursts ------------===//

#include "Bursts/CopyPass.h"
#include "Bursts/Checkpoints.h"
#include "Bursts/CountedCopy.h"
#include "Instrument/PendingCounts.h"
#include "llvm/Analysis/BlockFrequencyInfo.h"
#include "llvm/Analysis/ProfileSummaryInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace xpgo {

static bool isBusy(Function &F, FunctionAnalysisManager &FAM) {
  // In millionths of all that the profile counted.
  constexpr int BusyShare = 999'000;
  const ProfileSummaryInfo *Summary =
      FAM.getResult<ModuleAnalysisManagerFunctionProxy>(F)
          .getCachedResult<ProfileSummaryAnalysis>(*F.getParent());
  return !Summary || !Summary->hasProfileSummary() ||
         Summary->isFunctionHotInCallGraphNthPercentile(
             BusyShare, &F, FAM.getResult<BlockFrequencyAnalysis>(F));
}

PreservedAnalyses CopyForBurstsPass::run(Function &F,
                                         FunctionAnalysisManager &FAM) {
  auto IsCountdown = [](const Instruction &I) {
    return pendingKindOf(I) && !isPendingCount(I);
  };
  if (none_of(instructions(F), isPendingCount) ||
      any_of(instructions(F), IsCountdown) || !isBusy(F, FAM) || !canCopy(F))
    return PreservedAnalyses::all();
  makeCountedCopy(F, chooseCheckpoints(F, FAM));
  FAM.invalidate(F, PreservedAnalyses::none());
  Simplify().run(F, FAM);
  return PreservedAnalyses::none();
}

} // namespace xpgo
