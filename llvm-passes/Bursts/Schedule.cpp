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
#include "ChosenPasses.h"
#include "Instrument/PendingCounts.h"
#include "llvm/Passes/PassBuilder.h"

using namespace llvm;

namespace xpgo {

void scheduleBursts(PassBuilder &Builder) {
  // Whether the part of the pipeline that is being built ends in machine code.
  auto IsFinal = std::make_shared<bool>();
  Builder.registerOptimizerEarlyEPCallback(
      [=](ModulePassManager &, OptimizationLevel, ThinOrFullLTOPhase Phase) {
        *IsFinal = !isBeforeLink(Phase);
      });
  Builder.registerFullLinkTimeOptimizationEarlyEPCallback(
      [=](ModulePassManager &, OptimizationLevel) { *IsFinal = true; });

  Builder.registerVectorizerStartEPCallback(
      [=, &Builder](FunctionPassManager &Passes, OptimizationLevel Level) {
        if (!*IsFinal || Level == OptimizationLevel::O0)
          return;
        CopyForBurstsPass Copy(std::make_shared<FunctionPassManager>(
            Builder.buildFunctionSimplificationPipeline(
                Level, ThinOrFullLTOPhase::None)));
        Passes.addPass(ChosenPasses<Function>(
            [=](Function &F, FunctionPassManager &Chosen) {
              if (hasPendingCounts(*F.getParent()))
                Chosen.addPass(CopyForBurstsPass(Copy));
            }));
      });
  auto Finish = [=](ModulePassManager &Passes, auto...) {
    if (*IsFinal)
      Passes.addPass(
          ChosenPasses<Module>([](Module &M, ModulePassManager &Chosen) {
            if (hasPendingCounts(M))
              Chosen.addPass(LowerPendingPass());
          }));
  };
  Builder.registerOptimizerLastEPCallback(Finish);
  Builder.registerFullLinkTimeOptimizationLastEPCallback(Finish);
}

} // namespace xpgo
