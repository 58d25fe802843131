//===- RecountPass.cpp - Make source coverage's counts true ---------------===//
//
// Clang's counters stay as they are, for -fprofile-instr-use. The plan's follow
// them: at the plugin's probes, and on the edges that Clang leaves uncounted.
//
//===----------------------------------------------------------------------===//

#include "Coverage/RecountPass.h"
#include "Coverage/CoverageRecord.h"
#include "Coverage/MappingRewriter.h"
#include "Instrument/Markers.h"
#include "Profile/CoverageHash.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace xpgo {
namespace {

using CallsByNumber = DenseMap<uint32_t, SmallVector<CallInst *, 1>>;

/// Where control goes only from successor \p Index of \p Branch.
Instruction *onEdge(Instruction *Branch, unsigned Index) {
  BasicBlock *Split = SplitCriticalEdge(Branch, Index);
  return &*(Split ? Split : Branch->getSuccessor(Index))->getFirstInsertionPt();
}

class NewCounters {
public:
  NewCounters(const MarkerBuilder &Markers, ArrayRef<CallInst *> StockMarkers,
              const CallsByNumber &Probes)
      : Markers(Markers), Probes(Probes), F(*StockMarkers[0]->getFunction()) {
    for (CallInst *Marker : StockMarkers)
      if (isa<InstrProfIncrementInst>(Marker))
        Increments[constantOperand(*Marker, operand::Index)].push_back(Marker);
  }

  void add(uint32_t Index, CountID ID, const Count &Planned) {
    if (Planned.Kind == Count::Entry)
      Markers.count(&*F.getEntryBlock().getFirstNonPHIOrDbgOrAlloca(), Index);
    else if (Planned.Kind == Count::Probe)
      for (CallInst *Probe : Probes.lookup(ID))
        Markers.count(Probe, Index);
    else
      for (CallInst *Increment : Increments.lookup(Planned.First))
        if (Planned.Kind == Count::OtherSide)
          countOtherSide(*Increment, Index);
        else
          countUnmatched(*Increment, Index);
  }

private:
  void countOtherSide(CallInst &Increment, uint32_t Index) {
    // A `?:` that became a select adds its condition.
    if (isa<InstrProfIncrementInstStep>(Increment))
      return Markers.count(
          &Increment, Index,
          IRBuilder<>(&Increment)
              .CreateXor(Increment.getArgOperand(operand::Step), 1));
    BasicBlock *Counted = Increment.getParent();
    for (BasicBlock *Test : to_vector(predecessors(Counted)))
      if (Instruction *Branch = Test->getTerminator();
          Branch->getNumSuccessors() == 2)
        Markers.count(onEdge(Branch, Branch->getSuccessor(0) == Counted),
                      Index);
  }

  /// Wide case ranges are compared one by one, after the switch instruction.
  void countUnmatched(CallInst &CaseIncrement, uint32_t Index) {
    BasicBlock *Test = CaseIncrement.getParent();
    do
      Test = Test->getUniquePredecessor();
    while (Test && !isa<SwitchInst>(Test->getTerminator()));
    if (!Test)
      return;
    Instruction *Branch = Test->getTerminator();
    Value *Chosen = Branch->getOperand(0);
    unsigned Miss = 0;
    while (
        is_contained(Branch->getSuccessor(Miss)->front().operands(), Chosen) &&
        !isa<Constant>(Chosen)) {
      Branch = Branch->getSuccessor(Miss)->getTerminator();
      Miss = 1;
    }
    Markers.count(onEdge(Branch, Miss), Index);
  }

  const MarkerBuilder &Markers;
  const CallsByNumber &Probes;
  Function &F;
  CallsByNumber Increments;
};

void recount(Function &F, const CountPlan &Plan, const CallsByNumber &Probes) {
  // Clang counts only one variant of most constructors and destructors.
  SmallVector<CallInst *> Stock = findMarkers(F);
  auto *Increment = find_if(Stock, IsaPred<InstrProfIncrementInst>);
  if (Increment == Stock.end() ||
      constantOperand(**Increment, operand::Size) != Plan.NumStockCounters)
    return;
  RecordShape Shape = RecordShape::of(F, recordOf(**Increment));
  std::optional<CoverageRecord> Record =
      CoverageRecord::read(*F.getParent(), Shape.Name);
  if (!Record)
    return;

  std::vector<CountID> Added = rewriteMapping(
      Plan, [&](CountID ID) { return Probes.contains(ID); },
      Record->Expressions, Record->Regions);
  Shape.NumCounters = Plan.NumStockCounters + Added.size();
  if (!Added.empty())
    Shape.Hash = coverageHash(Shape.Hash, Shape.NumCounters);
  Record->write(Shape.Hash);

  MarkerBuilder Markers(nameVariableOf(**Increment), Shape);
  NewCounters Counters(Markers, Stock, Probes);
  for (auto [Index, ID] : enumerate(Added))
    Counters.add(Plan.NumStockCounters + Index, ID, Plan.Counts[ID]);
  IRBuilder<> Constants(F.getContext());
  for (CallInst *Marker : Stock) {
    Marker->setArgOperand(operand::Hash, Constants.getInt64(Shape.Hash));
    if (isa<InstrProfIncrementInst>(Marker))
      Marker->setArgOperand(operand::Size,
                            Constants.getInt32(Shape.NumCounters));
  }
}

void carryOutPlan(Function &F, ArrayRef<CallInst *> AllProbes) {
  GlobalVariable *Encoded = nullptr;
  CallsByNumber Probes;
  for (CallInst *Probe : AllProbes)
    if (auto *Text = dyn_cast<GlobalVariable>(
            Probe->getArgOperand(PlanOperand)->stripPointerCasts()))
      Encoded = Text;
    else
      Probes[constantOperand(*Probe, CountOperand)].push_back(Probe);
  if (Encoded)
    recount(
        F,
        CountPlan::decode(
            cast<ConstantDataArray>(Encoded->getInitializer())->getAsString()),
        Probes);
  for (CallInst *Probe : AllProbes)
    Probe->eraseFromParent();
  // Instances of a template may share their plan.
  if (Encoded && Encoded->use_empty())
    Encoded->eraseFromParent();
}

} // namespace

PreservedAnalyses RecountPass::run(Module &M, ModuleAnalysisManager &) {
  Function *Intrinsic = M.getFunction(ProbeIntrinsic);
  if (!Intrinsic)
    return PreservedAnalyses::all();
  MapVector<Function *, SmallVector<CallInst *>> Probes;
  for (User *Use : Intrinsic->users())
    if (auto *Call = cast<CallInst>(Use);
        isa<ConstantPointerNull>(Call->getArgOperand(0)))
      Probes[Call->getFunction()].push_back(Call);
  for (auto &[F, Calls] : Probes)
    carryOutPlan(*F, Calls);
  return PreservedAnalyses::none();
}

} // namespace xpgo
