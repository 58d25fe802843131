//===- LowerPass.cpp - Turn markers into code and sections ----------------===//

#include "Instrument/LowerPass.h"
#include "Diagnostics.h"
#include "Instrument/DroppedRights.h"
#include "Instrument/Emission.h"
#include "Instrument/MarkerLowering.h"
#include "Instrument/Markers.h"
#include "Instrument/Resolvers.h"
#include "LLVMVersion.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;

namespace xpgo {

static bool checkFitsProfile(const Module &M, const RecordShape &Shape) {
  if (std::max(Shape.NumCallSites, Shape.NumSizeSites) <= UINT16_MAX)
    return true;
  reportError(M, "'" + Shape.Name +
                     "' has more than 65535 indirect calls or memory "
                     "operations, which a profile cannot hold; split it, or "
                     "mark it no_profile_instrument_function");
  return false;
}

static void lowerNow(ArrayRef<Function *> Optimized,
                     ArrayRef<Function *> Unoptimized,
                     const LoweringContext &Context,
                     FunctionAnalysisManager &FAM) {
  Subroutines Shared(Context.Runtime, Context.Finder, Context.Update);
  for (Function *F : Optimized) {
    lowerMarkers(*F, Context, FAM.getResult<TargetIRAnalysis>(*F));
    alignToCacheLine(*F);
  }
  for (Function *F : Unoptimized)
    if (F->isPresplitCoroutine() || Context.Finder.runsEarly(*F))
      lowerMarkers(*F, Context, FAM.getResult<TargetIRAnalysis>(*F));
    else
      lowerMarkersCompactly(*F, Context, Shared);
}

static bool checkCanSample(const Module &M) {
  if (isBareMetal(M))
    reportError(M, "counters=sampled needs Linux's threads; leave it out");
  else if (M.getNamedGlobal(getCoverageMappingVarName()))
    reportError(M, "counters=sampled would show lines that ran as not covered; "
                   "leave it out of a coverage build");
  else
    return true;
  return false;
}

PreservedAnalyses LowerPass::run(Module &M, ModuleAnalysisManager &MAM) {
  std::vector<RecordShape> Shapes = notedShapes(M);
  if (Shapes.empty() || !checkTargetHasRuntime(M) ||
      (Config.samples() && !checkCanSample(M)) ||
      !all_of(Shapes, [&](auto &Shape) { return checkFitsProfile(M, Shape); }))
    return PreservedAnalyses::all();

  SmallVector<Function *> Optimized;
  SmallVector<Function *> Unoptimized;
  SetVector<GlobalVariable *> NameVariables;
  for (Function &F : M) {
    SmallVector<CallInst *> Markers = findMarkers(F);
    for (const CallInst *Marker : Markers)
      NameVariables.insert(nameVariableOf(*Marker));
    // Clang's front end marks naked functions, which have no register to spare.
    if (F.hasFnAttribute(Attribute::Naked))
      for (CallInst *Marker : Markers)
        Marker->eraseFromParent();
    else if (!Markers.empty())
      (Config.Optimizes && !F.hasOptNone() ? Optimized : Unoptimized)
          .push_back(&F);
  }

  if (isBareMetal(M) && !Config.Counters)
    Config.Counters = CounterMode::Relaxed;
  RuntimeInterface Runtime(M);
  EmittedRecords Records = emitRecords(M, Shapes, Config);
  ShardFinder Finder(M, Runtime, Config, Optimized);
  CounterUpdate Update(M, Runtime.abi(), Config);
  LoweringContext Context{Config, Records, Runtime, Finder, Update};
  FunctionAnalysisManager &FAM =
      MAM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  if (Config.samples())
    for (Function *F : concat<Function *>(Optimized, Unoptimized))
      postponeMarkers(*F, Context);
  else
    lowerNow(Optimized, Unoptimized, Context, FAM);
  if (!isBareMetal(M)) {
    prepareResolvers(M, Runtime);
    announceDroppedRights(M, Runtime);
  }

  for (GlobalVariable *Name : NameVariables)
    if (Name->use_empty())
      Name->eraseFromParent();
  forgetShapes(M);
  appendToCompilerUsed(M, Runtime.fileHook());
  defineProfileName(M, Config.Output);
  defineWhetherControlled(M);
  return PreservedAnalyses::none();
}

} // namespace xpgo
