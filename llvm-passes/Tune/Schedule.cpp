//===- Schedule.cpp - Where the tuning steps go in the pipeline -----------===//

#include "Tune/Schedule.h"
#include "ChosenPasses.h"
#include "LLVMVersion.h"
#include "Tune/CacheAllocationsPass.h"
#include "Tune/MachineSteps.h"
#include "Tune/ProcessorVersions.h"
#include "Tune/TunePass.h"
#include "llvm/Passes/PassBuilder.h"

using namespace llvm;

namespace xpgo {

void scheduleTuning(PassBuilder &Builder,
                    const std::function<bool(const Module &)> &IsWanted) {
  // Whether to tune in the part of the pipeline that is being built: it must
  // end in machine code that is optimised for speed. A fat LTO object has two
  // such parts.
  auto InThisPart = std::make_shared<std::function<bool(const Module &)>>();
  Builder.registerOptimizerEarlyEPCallback(
      withPhase(Builder, [=](ModulePassManager &, OptimizationLevel Level,
                             const PhaseFinder &PhaseOf) {
        *InThisPart = [=](const Module &M) {
          return speedupOf(Level) >= 2 && !isBeforeLink(PhaseOf(M)) &&
                 IsWanted(M);
        };
      }));
  Builder.registerFullLinkTimeOptimizationEarlyEPCallback(
      [=](ModulePassManager &, OptimizationLevel Level) {
        *InThisPart = [=](const Module &M) {
          return speedupOf(Level) >= 2 && IsWanted(M);
        };
      });

  Builder.registerVectorizerStartEPCallback([=](FunctionPassManager &Passes,
                                                OptimizationLevel) {
    if (auto Tunes = *InThisPart)
      Passes.addPass(
          ChosenPasses<Function>([=](Function &F, FunctionPassManager &Chosen) {
            if (Tunes(*F.getParent()))
              Chosen.addPass(CopyForProcessorPass());
          }));
  });
  auto Finish = [=](ModulePassManager &Passes, auto...) {
    if (auto Tunes = *InThisPart)
      Passes.addPass(
          ChosenPasses<Module>([=](Module &M, ModulePassManager &Chosen) {
            if (!Tunes(M))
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
