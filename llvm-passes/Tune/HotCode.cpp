//===- HotCode.cpp - Which code is worth tuning ---------------------------===//

#include "Tune/HotCode.h"
#include "LLVMVersion.h"
#include "Tune/HotCount.h"
#include "llvm/Analysis/BlockFrequencyInfo.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/Analysis/ProfileSummaryInfo.h"

using namespace llvm;

namespace xpgo {

/// After a very short training run, the summary calls all that ran hot.
static constexpr uint64_t MinHotCount = 100;

HotCode::HotCode(const ProfileSummaryInfo *Summary,
                 FunctionAnalysisManager &FAM)
    : FAM(FAM) {
  // Samples are too rough to say that a path is rare.
  if (Summary && Summary->hasProfileSummary() && !Summary->hasSampleProfile())
    Threshold = std::max(Summary->getOrCompHotCountThreshold(), MinHotCount);
}

HotCode::HotCode(Module &M, ModuleAnalysisManager &MAM)
    : HotCode(
          &MAM.getResult<ProfileSummaryAnalysis>(M),
          MAM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager()) {}

HotCode::HotCode(Function &F, FunctionAnalysisManager &FAM)
    : HotCode(FAM.getResult<ModuleAnalysisManagerFunctionProxy>(F)
                  .getCachedResult<ProfileSummaryAnalysis>(*F.getParent()),
              FAM) {}

SmallVector<HotInstruction> HotCode::instructionsOf(Function &F) const {
  SmallVector<HotInstruction> Hot;
  if (!Threshold || !mayBeTuned(F) || hotCountOf(F) ||
      !entryCountOf(F).value_or(0))
    return Hot;
  const auto &Frequencies = FAM.getResult<BlockFrequencyAnalysis>(F);
  for (BasicBlock &Block : F)
    if (auto Runs = Frequencies.getBlockProfileCount(&Block); Runs >= Threshold)
      for (Instruction &I : Block)
        Hot.push_back({&I, *Runs});
  return Hot;
}

bool mayBeTuned(const Function &F) {
  return !F.isDeclaration() && !F.hasOptSize() && !F.hasOptNone() &&
         none_of(SanitizerAttributes,
                 [&](auto Kind) { return F.hasFnAttribute(Kind); });
}

void reportTuning(const Instruction &At, StringRef Name, const Twine &Text) {
  OptimizationRemarkEmitter(At.getFunction(), nullptr).emit([&] {
    return OptimizationRemark("xpgo-tune", Name, &At) << Text.str();
  });
}

} // namespace xpgo
