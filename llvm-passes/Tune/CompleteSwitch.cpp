//===- CompleteSwitch.cpp - Spare a switch on a byte its range check ------===//
//
// An interpreter or a lexer switches on a byte, and checks each time that it is
// within the jump table. A table with an entry for each of the byte's values
// needs no check. The new entries lead to the default.
//
//===----------------------------------------------------------------------===//

#include "Tune/CompleteSwitch.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/ProfDataUtils.h"
#include "llvm/Support/KnownBits.h"

using namespace llvm;

namespace xpgo {

static constexpr uint64_t MaxValue = UINT8_MAX;
/// A likely default is reached faster by the check than through the table.
static constexpr double MaxDefaultShare = 0.1;

static bool goesThroughTable(const SwitchInst &Switch,
                             const TargetTransformInfo &Costs) {
  unsigned TableSize = 0;
  Costs.getEstimatedNumberOfCaseClusters(Switch, TableSize, nullptr, nullptr);
  SmallVector<uint32_t> Weights;
  return TableSize && extractBranchWeights(Switch, Weights) &&
         Weights.front() <= MaxDefaultShare * sum_of(Weights, 0.0);
}

bool complete(SwitchInst &Switch, const TargetTransformInfo &Costs) {
  if (Switch.defaultDestUnreachable() || !goesThroughTable(Switch, Costs))
    return false;
  Value *Tested = Switch.getCondition();
  // Without what metadata promises: programs do put other values in enums, and
  // those must still reach the default.
  APInt Largest = computeKnownBits(Tested, Switch.getDataLayout(), nullptr,
                                   nullptr, nullptr, /*UseInstrInfo=*/false)
                      .getMaxValue();
  if (Largest.ugt(MaxValue))
    return false;
  SmallVector<ConstantInt *> Missing;
  for (uint64_t Number : seq_inclusive<uint64_t>(0, Largest.getZExtValue())) {
    auto *Case = ConstantInt::get(cast<IntegerType>(Tested->getType()), Number);
    if (Switch.findCaseValue(Case) == Switch.case_default())
      Missing.push_back(Case);
  }
  if (Missing.empty())
    return false;

  BasicBlock *Head = Switch.getParent();
  BasicBlock *Default = Switch.getDefaultDest();
  SwitchInstProfUpdateWrapper Weighted(Switch);
  uint32_t Share = Weighted.getSuccessorWeight(0).value_or(0) / Missing.size();
  for (ConstantInt *Case : Missing) {
    Weighted.addCase(Case, Default, Share);
    for (PHINode &Phi : Default->phis())
      Phi.addIncoming(Phi.getIncomingValueForBlock(Head), Head);
  }
  LLVMContext &Context = Head->getContext();
  auto *Never = BasicBlock::Create(Context, "never", Head->getParent());
  new UnreachableInst(Context, Never);
  Default->removePredecessor(Head, /*KeepOneInputPHIs=*/true);
  Switch.setDefaultDest(Never);
  Weighted.setSuccessorWeight(0, 0);
  return true;
}

} // namespace xpgo
