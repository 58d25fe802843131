//===- Schedule.cpp - Where sampled counting goes in the pipeline ---------===//
//
// 1. Markers go through the inliner, which takes them to cost nothing.
// 2. LowerPass emits the records, and leaves the counts pending.
// 3. Before the vectoriser, and under LTO after the link, busy functions are
//    copied. The body with no counts goes on as in a build without them.
// 4. At the end, the pending counts become code.
//
//===----------------------------------------------------------------------===//

#include "Bursts/Schedule.h"
#include "Bursts/CopyPass.h"
#include "Bursts/LowerPendingPass.h"
#include "FinalPart.h"
#include "Instrument/PendingCounts.h"
#include "llvm/Analysis/ProfileSummaryInfo.h"
#include "llvm/Passes/PassBuilder.h"

using namespace llvm;

namespace xpgo {

void scheduleBursts(PassBuilder &Builder) {
  auto CopyAt = [&Builder](OptimizationLevel Level) {
    return CopyForBurstsPass([&Builder, Level] {
      return Builder.buildFunctionSimplificationPipeline(
          Level, ThinOrFullLTOPhase::None);
    });
  };
  scheduleInFinalPart(
      Builder,
      [=](Function &F, FunctionPassManager &Passes, OptimizationLevel Level) {
        if (Level != OptimizationLevel::O0 && hasPendingCounts(*F.getParent()))
          Passes.addPass(CopyAt(Level));
      },
      [=](Module &M, ModulePassManager &Passes, OptimizationLevel Level) {
        if (!hasPendingCounts(M))
          return;
        // For a pipeline with no such place, as full LTO's at -O1.
        if (Level != OptimizationLevel::O0) {
          Passes.addPass(RequireAnalysisPass<ProfileSummaryAnalysis, Module>());
          Passes.addPass(createModuleToFunctionPassAdaptor(CopyAt(Level)));
        }
        Passes.addPass(LowerPendingPass());
      });
}

} // namespace xpgo
