//===- TunePass.cpp - Optimisations of hot code that stock Clang lacks ----===//

#include "Tune/TunePass.h"
#include "Tune/FirstByte.h"
#include "Tune/HotCode.h"
#include "Tune/HotCount.h"
#include "Tune/LibraryCalls.h"
#include "Tune/ShortMemOps.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/InstrTypes.h"

using namespace llvm;

namespace xpgo {

static bool tune(Function &F, const HotCode &Code,
                 FunctionAnalysisManager &FAM) {
  SmallVector<HotInstruction> Hot = Code.instructionsOf(F);
  if (Hot.empty())
    return false;
  uint64_t HotCount = Code.threshold();
  markForTuning(F, HotCount);

  const auto &Library = FAM.getResult<TargetLibraryAnalysis>(F);
  const auto &Costs = FAM.getResult<TargetIRAnalysis>(F);
  for (auto [I, Runs] : Hot) {
    auto *Call = dyn_cast<CallBase>(I);
    if (!Call)
      continue;
    if (inlineShortSizes(*Call, Runs, HotCount, Library, Costs))
      reportTuning(*I, "InlinedShortSizes",
                   "inlined a memory operation's short sizes");
    else if (compareFirstBytes(*Call, Library))
      reportTuning(*I, "ComparedFirstBytes",
                   "inlined the first byte of a string comparison");
    bypassStub(*Call, Library);
  }
  return true;
}

PreservedAnalyses TunePass::run(Module &M, ModuleAnalysisManager &MAM) {
  HotCode Code(M, MAM);
  auto &FAM = MAM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  for (Function &F : M)
    if (tune(F, Code, FAM))
      FAM.invalidate(F, PreservedAnalyses::none());
  PreservedAnalyses Kept;
  Kept.preserveSet<AllAnalysesOn<Function>>();
  Kept.preserve<FunctionAnalysisManagerModuleProxy>();
  return Kept;
}

} // namespace xpgo
