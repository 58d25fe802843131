//===- ProcessorVersions.cpp - Hot functions for newer processors ---------===//
//
// Programs are built for the oldest processor that they must run on, and mostly
// run on one with wider vectors and instructions that count bits.
//
// 1. Before the vectoriser, copy each hot function that might gain, and give
//    the copy the newer processor's features. Both go on through the pipeline.
// 2. At its end, weigh the cost of each one's instructions by the profile.
// 3. Where the copy is clearly cheaper, the function starts with
//      `if (HasNewer) return f.newer(...);`
//    and copies call each other directly.
//
//===----------------------------------------------------------------------===//

#include "Tune/ProcessorVersions.h"
#include "Forwarding.h"
#include "LLVMVersion.h"
#include "Tune/HotCode.h"
#include "Tune/NewerProcessor.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Analysis/BlockFrequencyInfo.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace xpgo {

/// On a copy that is still on trial: the name of its original.
static constexpr StringLiteral CopyOf = "xpgo-copy-of";
static constexpr double MinShareSaved = 0.05;
/// What each added instruction must save, over the cost of a barely hot one.
static constexpr double PriceOfInstruction = 0.25;
/// For each call, in the cost model's units.
static constexpr double DispatchCost = 3;

static bool hasHotCountedLoop(Function &F, const HotCode &Code) {
  const auto &Frequencies = Code.FAM.getResult<BlockFrequencyAnalysis>(F);
  auto Calls = [](const Instruction &I) {
    return isa<CallBase>(I) && !isa<IntrinsicInst>(I);
  };
  return any_of(Code.FAM.getResult<LoopAnalysis>(F).getLoopsInPreorder(),
                [&](Loop *L) {
                  return L->isInnermost() &&
                         Frequencies.getBlockProfileCount(L->getHeader()) >=
                             Code.threshold() &&
                         none_of(L->blocks(),
                                 [&](BasicBlock *Block) {
                                   return any_of(*Block, Calls);
                                 }) &&
                         Code.FAM.getResult<ScalarEvolutionAnalysis>(F)
                             .hasLoopInvariantBackedgeTakenCount(L);
                });
}

/// Whether newer processors have an instruction for it, or a wider one.
static bool mayGetCheaper(HotInstruction Hot) {
  constexpr Intrinsic::ID Operations[] = {
      Intrinsic::ctpop,     Intrinsic::ctlz,      Intrinsic::cttz,
      Intrinsic::floor,     Intrinsic::ceil,      Intrinsic::trunc,
      Intrinsic::rint,      Intrinsic::round,     Intrinsic::nearbyint,
      Intrinsic::roundeven, Intrinsic::bitreverse};
  const auto *Call = dyn_cast<IntrinsicInst>(Hot.I);
  return (Hot.I->getType()->isVectorTy() && !isa<LoadInst>(Hot.I)) ||
         (Call && is_contained(Operations, Call->getIntrinsicID()));
}

PreservedAnalyses CopyForProcessorPass::run(Function &F,
                                            FunctionAnalysisManager &FAM) {
  const NewerProcessor *Newer = NewerProcessor::of(*F.getParent());
  HotCode Code(F, FAM);
  SmallVector<HotInstruction> Hot = Code.instructionsOf(F);
  // Freestanding code may run no constructors, and may not own the registers.
  if (!Newer || Hot.empty() || !F.hasName() || !Newer->suits(F) ||
      !FAM.getResult<TargetLibraryAnalysis>(F).has(LibFunc_getenv) ||
      !(any_of(Hot, mayGetCheaper) || hasHotCountedLoop(F, Code)))
    return PreservedAnalyses::all();

  // A function pass should add no function, but full LTO has no place for a
  // module pass here. The copy comes last, so the pass manager still visits it.
  ValueToValueMapTy Values;
  Function *Copy = CloneFunction(&F, Values);
  Copy->setName(F.getName() + "." + Newer->Name);
  Copy->addFnAttr(CopyOf, F.getName());
  // Nothing calls it yet.
  Copy->setLinkage(GlobalValue::ExternalLinkage);
  Newer->enableIn(*Copy);
  return PreservedAnalyses::all();
}

static double costOf(Function &F, FunctionAnalysisManager &FAM) {
  const auto &Frequencies = FAM.getResult<BlockFrequencyAnalysis>(F);
  const auto &Costs = FAM.getResult<TargetIRAnalysis>(F);
  double Total = 0;
  for (const BasicBlock &Block : F) {
    InstructionCost Cost = 0;
    for (const Instruction &I : Block)
      Cost += Costs.getInstructionCost(
          &I, TargetTransformInfo::TCK_RecipThroughput);
    if (Cost.isValid())
      Total += valueOfCost(Cost) *
               static_cast<double>(
                   Frequencies.getBlockProfileCount(&Block).value_or(0));
  }
  return Total;
}

static bool isWorthKeeping(Function &Copy, Function &Original,
                           const HotCode &Code) {
  double Before = costOf(Original, Code.FAM);
  double Saved = Before - costOf(Copy, Code.FAM) -
                 DispatchCost * static_cast<double>(*entryCountOf(Original));
  return Saved >= MinShareSaved * Before &&
         Saved >= PriceOfInstruction * Copy.getInstructionCount() *
                      static_cast<double>(Code.threshold());
}

static void dispatch(Function &F, Function &Newer, Constant *IsPresent) {
  Newer.removeFnAttr(CopyOf);
  // Even odds on twice the entries, so that the baseline stays as hot as it
  // was.
  forwardIf(F, Newer, MDBuilder(F.getContext()).createBranchWeights(1, 1),
            [&](IRBuilderBase &Builder) {
              return Builder.CreateIsNotNull(
                  Builder.CreateLoad(Builder.getInt8Ty(), IsPresent));
            });
  F.setEntryCount(SaturatingMultiply<uint64_t>(*entryCountOf(F), 2));
}

/// The linker may put another definition in the callee's place, or drop its
/// COMDAT.
static bool mayBypassDispatch(const Function &Caller, const Function &Callee) {
  return !Callee.isInterposable() &&
         (!Callee.hasComdat() || Callee.getComdat() == Caller.getComdat());
}

PreservedAnalyses ChooseVersionsPass::run(Module &M,
                                          ModuleAnalysisManager &MAM) {
  HotCode Code(M, MAM);
  MapVector<Function *, Function *> Kept;
  for (Function &Copy : make_early_inc_range(M)) {
    if (!Copy.hasFnAttribute(CopyOf))
      continue;
    Function *Original =
        M.getFunction(Copy.getFnAttribute(CopyOf).getValueAsString());
    if (Original && isWorthKeeping(Copy, *Original, Code)) {
      Kept[Original] = &Copy;
    } else {
      Code.FAM.clear(Copy, Copy.getName());
      Copy.eraseFromParent();
    }
  }
  if (Kept.empty())
    return PreservedAnalyses::all();

  const NewerProcessor &Newer = *NewerProcessor::of(M);
  for (auto [Original, Copy] : Kept) {
    reportTuning(Original->front().front(), "ProcessorVersion",
                 "made a version of " + Original->getName() + " for " +
                     Newer.Name);
    dispatch(*Original, *Copy, Newer.presenceIn(M));
    for (Instruction &I : instructions(*Copy))
      if (auto *Call = dyn_cast<CallBase>(&I))
        if (Function *Callee = Kept.lookup(Call->getCalledFunction());
            Callee && mayBypassDispatch(*Original, *Call->getCalledFunction()))
          Call->setCalledFunction(Callee);
  }
  return PreservedAnalyses::none();
}

} // namespace xpgo
