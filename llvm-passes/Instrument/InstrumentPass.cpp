//===- InstrumentPass.cpp - Place counters and value sites ----------------===//

#include "Instrument/InstrumentPass.h"
#include "BlockPrints.h"
#include "Instrument/LeakCounters.h"
#include "Instrument/ReturnAnalysis.h"
#include "Instrument/RuntimeInterface.h"
#include "LLVMVersion.h"
#include "Profile/ProfileMatcher.h"
#include "SourceFiles.h"
#include "StockSwitches.h"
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

static void countSelects(const FunctionFlow &Flow,
                         const MarkerBuilder &Markers) {
  for (auto [Index, Select] : enumerate(Flow.Selects))
    Markers.count(Select, Flow.Graph.selectCounter(Index),
                  Select->getCondition());
}

static void recordValues(const FunctionFlow &Flow, const MarkerBuilder &Markers,
                         const TargetLibraryInfo &TLI) {
  for (auto [Site, Call] : enumerate(Flow.IndirectCalls))
    Markers.recordValue(Call, IPVK_IndirectCallTarget, Site,
                        Call->getCalledOperand());
  for (auto [Site, Call] : enumerate(Flow.MemoryOperations))
    if (std::optional<unsigned> Size = variableSizeArgument(*Call, TLI))
      Markers.recordValue(Call, IPVK_MemOPSize, Site,
                          Call->getArgOperand(*Size));
}

namespace {

class Instrumenter {
public:
  Instrumenter(Module &M, FunctionAnalysisManager &FAM, const Options &Config)
      : M(M), FAM(FAM), Config(Config), Returns(M) {}

  void instrument(const FunctionFlow &Flow, bool MayLeak = true) {
    if (Switches.EntryOnly)
      countEntries(Flow);
    else
      countFlow(Flow, MayLeak);
    FAM.invalidate(Flow.F, PreservedAnalyses::none());
  }

  bool isSelected(const Function &F) const {
    if (Switches.MinSize && F.getInstructionCount() < Switches.MinSize)
      return false;
    if (!Switches.ColdOnly)
      return true;
    std::optional<uint64_t> Entries = entryCountOf(F);
    return Entries ? *Entries <= Switches.MaxColdEntries
                   : Switches.UnknownIsCold;
  }

private:
  RecordShape shapeOf(const FunctionFlow &Flow) const {
    RecordShape Shape = RecordShape::of(Flow.F, {Flow.Name, Flow.Hash});
    // lld keeps every copy of a COMDAT group that its back ends make, and the
    // copies would all describe the same counters.
    if (Config.AfterLink && Shape.Sharing == RecordShape::Comdat)
      Shape.Sharing = RecordShape::LocalInOwnSection;
    return Shape;
  }

  GlobalVariable *defineName(const FunctionFlow &Flow) const {
    return createPGOFuncNameVar(M, GlobalValue::PrivateLinkage, Flow.Name);
  }

  void countEntries(const FunctionFlow &Flow) const {
    RecordShape Shape = shapeOf(Flow);
    Shape.NumCounters = 1;
    noteShape(M, Shape);
    MarkerBuilder(defineName(Flow), Shape)
        .count(&*Flow.F.getEntryBlock().getFirstNonPHIOrDbgOrAlloca(), 0U);
  }

  void countFlow(const FunctionFlow &Flow, bool MayLeak) const {
    RecordShape Shape = shapeOf(Flow);
    Shape.NumCounters = Flow.Graph.numCounters();
    Shape.NumCallSites = Flow.IndirectCalls.size();
    Shape.NumSizeSites = Flow.MemoryOperations.size();
    // The second round's functions are gone by the time a profile is matched.
    std::string Print;
    if (!Config.ContextSensitive &&
        Flow.Selects.size() <= Fingerprint::MaxSelects)
      Print = takeFingerprint(Flow).encode();
    Shape.Fingerprint = Print;
    noteShape(M, Shape);

    LeakCounters Leaks(Flow, MayLeak ? &Returns : nullptr);
    GlobalVariable *Name = defineName(Flow);
    MarkerBuilder Markers(Name, Shape);
    countEdges(Flow, Markers);
    countSelects(Flow, Markers);
    if (!Switches.NoValues)
      recordValues(Flow, Markers, FAM.getResult<TargetLibraryAnalysis>(Flow.F));
    if (Leaks.shape().holdsLeaks()) {
      RecordShape Companion = Leaks.shape();
      Companion.Sharing = Shape.Sharing;
      noteShape(M, Companion);
      Leaks.insert(Name);
    }
  }

  Module &M;
  FunctionAnalysisManager &FAM;
  const Options &Config;
  const StockSwitches Switches = StockSwitches::of(M);
  ReturnAnalysis Returns;
};

} // namespace

static void describeModule(Module &M, PlacementStyle Style) {
  defineProfileKind(M, Style);
  // Firmware's linker script may refuse a section that it does not name.
  if (!Style.ContextSensitive && !isBareMetal(M))
    listSourceFiles(M);
}

void instrumentFlows(Module &M, ArrayRef<FunctionFlow> Flows,
                     const FileMatch &Earlier, PlacementStyle Style,
                     const Options &Config, FunctionAnalysisManager &FAM) {
  if (!checkTargetHasRuntime(M))
    return;
  Instrumenter Counters(M, FAM, Config);
  // Leak counters are a third of what counting adds to the code, so shipped
  // code has them only where a call has been seen not to return.
  for (auto [Flow, Found] : zip(Flows, Earlier.Functions))
    Counters.instrument(Flow, Found.Profile.Counts.Entered !=
                                  Found.Profile.Counts.Finished);
  describeModule(M, Style);
}

PreservedAnalyses InstrumentPass::run(Module &M, ModuleAnalysisManager &MAM) {
  if (!checkTargetHasRuntime(M))
    return PreservedAnalyses::all();

  auto &FAM = MAM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  Instrumenter Counters(M, FAM, Config);
  auto Style = PlacementStyle::askedFor(M, Config.ContextSensitive);
  for (Function &F : M)
    if (isProfiled(F) && Counters.isSelected(F))
      Counters.instrument(FunctionFlow(F, FAM, Style));
  describeModule(M, Style);
  return PreservedAnalyses::none();
}

} // namespace xpgo
