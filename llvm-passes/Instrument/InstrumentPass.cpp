//===- InstrumentPass.cpp - Place counters and value sites ----------------===//

#include "Instrument/InstrumentPass.h"
#include "BlockPrints.h"
#include "Instrument/LeakCounters.h"
#include "Instrument/ReturnAnalysis.h"
#include "Instrument/RuntimeInterface.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace xpgo {

/// 0 if \p Block was reached by suspending the coroutine, which the flow graph
/// leaves out, and otherwise 1. Null if no suspension leads to it.
static Value *notSuspending(BasicBlock *Block) {
  auto Suspends = [&](const BasicBlock *Source) {
    return isPresplitCoroSuspendExitEdge(*Source, *Block);
  };
  if (none_of(predecessors(Block), Suspends))
    return nullptr;
  IRBuilder<> Builder(Block, Block->begin());
  PHINode *Step = Builder.CreatePHI(Builder.getInt64Ty(), 0);
  for (BasicBlock *Source : predecessors(Block))
    Step->addIncoming(Builder.getInt64(!Suspends(Source)), Source);
  return Step;
}

static void countEdges(const FunctionFlow &Flow, const MarkerBuilder &Markers) {
  for (const FlowEdge &Edge : Flow.Graph.Edges) {
    if (!Edge.hasCounter())
      continue;
    BasicBlock *Block =
        Flow.Blocks[Edge.Kind == EdgeKind::AtDest ? Edge.Dest : Edge.Source];
    if (Edge.Kind == EdgeKind::Split)
      Block = SplitKnownCriticalEdge(Block->getTerminator(), Edge.Successor);
    Markers.count(&*Block->getFirstNonPHIOrDbgOrAlloca(), Edge.Counter,
                  notSuspending(Block));
  }
}

static void countSites(const FunctionFlow &Flow, const MarkerBuilder &Markers,
                       const TargetLibraryInfo &TLI) {
  for (auto [Index, Select] : enumerate(Flow.Selects))
    Markers.count(Select, Flow.Graph.selectCounter(Index),
                  Select->getCondition());
  for (auto [Site, Call] : enumerate(Flow.IndirectCalls))
    Markers.recordValue(Call, IPVK_IndirectCallTarget, Site,
                        Call->getCalledOperand());
  for (auto [Site, Call] : enumerate(Flow.MemoryOperations))
    if (std::optional<unsigned> Size = variableSizeArgument(*Call, TLI))
      Markers.recordValue(Call, IPVK_MemOPSize, Site,
                          Call->getArgOperand(*Size));
}

static void instrument(const FunctionFlow &Flow, const ReturnAnalysis &Returns,
                       const TargetLibraryInfo &TLI) {
  Module &M = *Flow.F.getParent();
  RecordShape Shape = RecordShape::of(Flow.F, {Flow.Name, Flow.Hash});
  Shape.NumCounters = Flow.Graph.numCounters();
  Shape.NumCallSites = Flow.IndirectCalls.size();
  Shape.NumSizeSites = Flow.MemoryOperations.size();
  // The second round's functions are gone by the time a profile is matched.
  std::string Print;
  if (!NamedInstrProfRecord::hasCSFlagInHash(Flow.Hash) &&
      Flow.Selects.size() <= Fingerprint::MaxSelects)
    Print = takeFingerprint(Flow).encode();
  Shape.Fingerprint = Print;
  noteShape(M, Shape);

  LeakCounters Leaks(Flow, Returns);
  GlobalVariable *Name =
      createPGOFuncNameVar(M, GlobalValue::PrivateLinkage, Flow.Name);
  MarkerBuilder Markers(Name, Shape);
  countEdges(Flow, Markers);
  countSites(Flow, Markers, TLI);
  if (Leaks.shape().holdsLeaks()) {
    noteShape(M, Leaks.shape());
    Leaks.insert(Name);
  }
}

PreservedAnalyses InstrumentPass::run(Module &M, ModuleAnalysisManager &MAM) {
  if (!checkTargetHasRuntime(M))
    return PreservedAnalyses::all();

  auto &FAM = MAM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  ReturnAnalysis Returns(M);
  for (Function &F : M) {
    if (!isProfiled(F))
      continue;
    instrument(FunctionFlow(F, FAM, {Config.ContextSensitive}), Returns,
               FAM.getResult<TargetLibraryAnalysis>(F));
    FAM.invalidate(F, PreservedAnalyses::none());
  }
  defineProfileKind(M, Config.ContextSensitive);
  return PreservedAnalyses::none();
}

} // namespace xpgo
