//===- Schedule.cpp - Where the tuning steps go in the pipeline -----------===//

#include "Tune/Schedule.h"
#include "FinalPart.h"
#include "LLVMVersion.h"
#include "Tune/BestElementPass.h"
#include "Tune/CacheAllocationsPass.h"
#include "Tune/MachineSteps.h"
#include "Tune/ProcessorVersions.h"
#include "Tune/TunePass.h"

using namespace llvm;

namespace xpgo {

void scheduleTuning(PassBuilder &Builder,
                    const std::function<bool(const Module &)> &IsWanted) {
  scheduleInFinalPart(
      Builder,
      [=](Function &F, FunctionPassManager &Passes, OptimizationLevel Level) {
        if (speedupOf(Level) < 2 || !IsWanted(*F.getParent()))
          return;
        Passes.addPass(BestElementPass());
        Passes.addPass(CopyForProcessorPass());
      },
      [=](Module &M, ModulePassManager &Passes, OptimizationLevel Level) {
        if (speedupOf(Level) < 2 || !IsWanted(M))
          return;
        Passes.addPass(ChooseVersionsPass());
        Passes.addPass(CacheAllocationsPass());
        Passes.addPass(TunePass());
        scheduleMachineSteps();
      });
}

} // namespace xpgo
