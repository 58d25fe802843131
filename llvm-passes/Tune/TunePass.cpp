//===- TunePass.cpp - Optimisations of hot code that stock Clang lacks ----===//

#include "Tune/TunePass.h"
#include "Tune/CompleteSwitch.h"
#include "Tune/HotCount.h"
#include "Tune/LibraryCalls.h"
#include "Tune/ShortMemOps.h"
#include "llvm/Analysis/BlockFrequencyInfo.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/Analysis/ProfileSummaryInfo.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/TargetTransformInfo.h"

using namespace llvm;

namespace xpgo {

/// After a very short training run, the summary calls all that ran hot.
static constexpr uint64_t MinHotCount = 100;

static bool isSanitized(const Function &F) {
  return any_of(ArrayRef{Attribute::SanitizeAddress,
                         Attribute::SanitizeHWAddress,
                         Attribute::SanitizeMemory, Attribute::SanitizeThread,
                         Attribute::SanitizeType},
                [&](auto Kind) { return F.hasFnAttribute(Kind); });
}

static bool mayBeTuned(const Function &F) {
  return !F.isDeclaration() && !F.hasOptSize() && !F.hasOptNone() &&
         !isSanitized(F) && !hotCountOf(F) && F.getEntryCount() &&
         F.getEntryCount()->getCount();
}

static bool tune(Function &F, uint64_t HotCount, FunctionAnalysisManager &FAM) {
  const auto &Frequencies = FAM.getResult<BlockFrequencyAnalysis>(F);
  SmallVector<std::pair<Instruction *, uint64_t>> Hot;
  for (BasicBlock &Block : F)
    if (auto Runs = Frequencies.getBlockProfileCount(&Block); Runs >= HotCount)
      for (Instruction &I : Block)
        Hot.emplace_back(&I, *Runs);
  if (Hot.empty())
    return false;
  markForTuning(F, HotCount);

  const auto &Library = FAM.getResult<TargetLibraryAnalysis>(F);
  const auto &Costs = FAM.getResult<TargetIRAnalysis>(F);
  OptimizationRemarkEmitter Remarks(&F, nullptr);
  auto Report = [&](const Instruction *I, StringRef Name, StringRef Text) {
    Remarks.emit(
        [&] { return OptimizationRemark("xpgo-tune", Name, I) << Text; });
  };
  for (auto [I, Runs] : Hot) {
    if (auto *Switch = dyn_cast<SwitchInst>(I);
        Switch && complete(*Switch, Costs))
      Report(I, "CompletedSwitch", "removed a switch's range check");
    if (auto *Call = dyn_cast<CallBase>(I)) {
      if (inlineShortSizes(*Call, Runs, HotCount, Library, Costs))
        Report(I, "InlinedShortSizes",
               "inlined a memory operation's short sizes");
      bypassStub(*Call, Library);
    }
  }
  return true;
}

PreservedAnalyses TunePass::run(Module &M, ModuleAnalysisManager &MAM) {
  const auto &Summary = MAM.getResult<ProfileSummaryAnalysis>(M);
  // Samples are too rough to say that a path is rare.
  if (!Summary.hasProfileSummary() || Summary.hasSampleProfile())
    return PreservedAnalyses::all();
  uint64_t HotCount =
      std::max(Summary.getOrCompHotCountThreshold(), MinHotCount);
  auto &FAM = MAM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  for (Function &F : M)
    if (mayBeTuned(F) && tune(F, HotCount, FAM))
      FAM.invalidate(F, PreservedAnalyses::none());
  PreservedAnalyses Kept;
  Kept.preserveSet<AllAnalysesOn<Function>>();
  Kept.preserve<FunctionAnalysisManagerModuleProxy>();
  return Kept;
}

} // namespace xpgo
