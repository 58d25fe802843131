//===- Schedule.cpp - Where the tuning steps go in the pipeline -----------===//

#include "Tune/Schedule.h"
#include "ChosenPasses.h"
#include "Tune/CacheAllocationsPass.h"
#include "Tune/MachineSteps.h"
#include "Tune/ProcessorVersions.h"
#include "Tune/TunePass.h"
#include "llvm/Passes/PassBuilder.h"

using namespace llvm;

namespace xpgo {

void scheduleTuning(PassBuilder &Builder,
                    const std::function<bool(const Module &)> &IsWanted) {
  // Whether the part of the pipeline that is being built ends in machine code
  // that is optimised for speed. A fat LTO object has two such parts.
  auto IsFinal = std::make_shared<bool>();
  Builder.registerOptimizerEarlyEPCallback([=](ModulePassManager &,
                                               OptimizationLevel Level,
                                               ThinOrFullLTOPhase Phase) {
    *IsFinal = Level.getSpeedupLevel() >= 2 && !isBeforeLink(Phase);
  });
  Builder.registerFullLinkTimeOptimizationEarlyEPCallback(
      [=](ModulePassManager &, OptimizationLevel Level) {
        *IsFinal = Level.getSpeedupLevel() >= 2;
      });

  Builder.registerVectorizerStartEPCallback([=](FunctionPassManager &Passes,
                                                OptimizationLevel) {
    if (*IsFinal)
      Passes.addPass(
          ChosenPasses<Function>([=](Function &F, FunctionPassManager &Chosen) {
            if (IsWanted(*F.getParent()))
              Chosen.addPass(CopyForProcessorPass());
          }));
  });
  auto Finish = [=](ModulePassManager &Passes, auto...) {
    if (*IsFinal)
      Passes.addPass(
          ChosenPasses<Module>([=](Module &M, ModulePassManager &Chosen) {
            if (!IsWanted(M))
              return;
            Chosen.addPass(ChooseVersionsPass());
            Chosen.addPass(CacheAllocationsPass());
            Chosen.addPass(TunePass());
            scheduleMachineSteps();
          }));
  };
  Builder.registerOptimizerLastEPCallback(Finish);
  Builder.registerFullLinkTimeOptimizationLastEPCallback(Finish);
}

} // namespace xpgo
