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
#include "llvm/Passes/PassBuilder.h"

using namespace llvm;

namespace xpgo {

void scheduleBursts(PassBuilder &Builder) {
  scheduleInFinalPart(
      Builder,
      [&Builder](Function &F, FunctionPassManager &Passes,
                 OptimizationLevel Level) {
        if (Level != OptimizationLevel::O0 && hasPendingCounts(*F.getParent()))
          Passes.addPass(CopyForBurstsPass([&Builder, Level] {
            return Builder.buildFunctionSimplificationPipeline(
                Level, ThinOrFullLTOPhase::None);
          }));
      },
      [](Module &M, ModulePassManager &Passes, OptimizationLevel) {
        if (hasPendingCounts(M))
          Passes.addPass(LowerPendingPass());
      });
}

} // namespace xpgo
