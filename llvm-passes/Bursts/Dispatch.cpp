//===- Dispatch.cpp - What sampling knows of an interpreter's loop --------===//
//
// A countdown in each handler would add a seventh to an interpreter's time. But
// most handlers only move a pointer onwards:
//
//   Add:  ...; Pc += 1;      goto *Handlers[*Pc];
//   Loop: ...; Pc -= Length; goto *Handlers[*Pc];
//
// A run of those is no longer than the interpreted code, so it is enough to
// count down where the pointer may do anything else.
//
//===----------------------------------------------------------------------===//

#include "Bursts/Dispatch.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/BlockFrequencyInfo.h"
#include "llvm/Analysis/BranchProbabilityInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"

using namespace llvm;

namespace xpgo {

/// The constant array that \p Dispatch takes its target from, or null.
static GlobalVariable *tableOf(IndirectBrInst &Dispatch) {
  auto *Load = dyn_cast<LoadInst>(Dispatch.getAddress());
  auto *Entry =
      Load ? dyn_cast<GEPOperator>(Load->getPointerOperand()) : nullptr;
  auto *Table =
      Entry ? dyn_cast<GlobalVariable>(Entry->getPointerOperand()) : nullptr;
  return Table && Table->isConstant() && Table->hasDefinitiveInitializer() &&
                 Table->getValueType()->isArrayTy() &&
                 Table->getValueType()->getArrayElementType() == Load->getType()
             ? Table
             : nullptr;
}

/// The edges that cut every trip on which \p Pointer may not move onwards.
static SmallVector<Edge> findJumpsOf(PHINode &Pointer,
                                     const DominatorTree &Dominators) {
  const DataLayout &Layout = Pointer.getDataLayout();
  auto CanLookInto = [&](const BasicBlock *Block) {
    return Dominators.properlyDominates(Pointer.getParent(), Block) &&
           !Block->isEHPad() && !Block->hasAddressTaken();
  };
  SmallSetVector<Edge, 16> Jumps;
  // Each has whether the rest of the trip moves the pointer.
  SetVector<PointerIntPair<PHINode *, 1, bool>> Phis;
  Phis.insert({&Pointer, false});
  for (size_t Next = 0; Next < Phis.size(); ++Next) {
    auto [Phi, MovesLater] = Phis[Next];
    for (auto [From, Incoming] : zip(Phi->blocks(), Phi->incoming_values())) {
      APInt Step(Layout.getIndexTypeSizeInBits(Phi->getType()), 0);
      auto *Earlier =
          dyn_cast<PHINode>(Incoming->stripAndAccumulateConstantOffsets(
              Layout, Step, /*AllowNonInbounds=*/true));
      bool Moves = MovesLater || !Step.isZero();
      if (Step.isNegative() || !Earlier ||
          !(Earlier == &Pointer ? Moves : CanLookInto(Earlier->getParent())))
        Jumps.insert({From, Phi->getParent()});
      else if (Earlier != &Pointer)
        Phis.insert({Earlier, Moves});
    }
  }
  return {Jumps.begin(), Jumps.end()};
}

/// Whether they are to be met, as they are not in a lexer that reads one long
/// text.
static bool areCommon(ArrayRef<Edge> Jumps, BasicBlock &Dispatch,
                      FunctionAnalysisManager &FAM) {
  constexpr unsigned MaxDispatchesPerJump = 100;
  Function &F = *Dispatch.getParent();
  const auto &Blocks = FAM.getResult<BlockFrequencyAnalysis>(F);
  const auto &Branches = FAM.getResult<BranchProbabilityAnalysis>(F);
  BlockFrequency Taken;
  for (auto [From, To] : Jumps)
    Taken += Blocks.getBlockFreq(From) * Branches.getEdgeProbability(From, To);
  return Taken >= Blocks.getBlockFreq(&Dispatch) *
                      BranchProbability(1, MaxDispatchesPerJump);
}

SmallVector<Edge> findInterpretedJumps(IndirectBrInst &Dispatch,
                                       FunctionAnalysisManager &FAM) {
  if (!tableOf(Dispatch))
    return {};
  BasicBlock &Block = *Dispatch.getParent();
  const auto &Dominators =
      FAM.getResult<DominatorTreeAnalysis>(*Block.getParent());
  SmallVector<Edge> Fewest;
  for (PHINode &Pointer : Block.phis())
    if (Pointer.getType()->isPointerTy())
      if (SmallVector<Edge> Jumps = findJumpsOf(Pointer, Dominators);
          Fewest.empty() || Jumps.size() < Fewest.size())
        Fewest = std::move(Jumps);
  auto CanSplit = [](Edge Jump) {
    return !isa<IndirectBrInst, CallBrInst>(Jump.first->getTerminator()) &&
           !Jump.second->isEHPad();
  };
  if (Fewest.size() < Dispatch.getNumSuccessors() && all_of(Fewest, CanSplit) &&
      areCommon(Fewest, Block, FAM))
    return Fewest;
  return {};
}

void turnIntoSwitch(IndirectBrInst &Copy,
                    function_ref<BasicBlock *(BasicBlock *)> CopyOf) {
  GlobalVariable *Table = tableOf(Copy);
  auto *Load = cast<LoadInst>(Copy.getAddress());
  BasicBlock *From = Copy.getParent();
  BasicBlock *Nowhere =
      BasicBlock::Create(Copy.getContext(), "", From->getParent());
  IRBuilder<> Builder(Nowhere);
  Builder.CreateUnreachable();

  Builder.SetInsertPoint(&Copy);
  Value *Index =
      Builder.CreatePtrDiff(Load->getType(), Load->getPointerOperand(), Table);
  SwitchInst *Switch = Builder.CreateSwitch(Index, Nowhere);
  SmallPtrSet<BasicBlock *, 32> Targets(succ_begin(&Copy), succ_end(&Copy));
  for (auto [Number, Entry] : enumerate(Table->getInitializer()->operands())) {
    auto *Label = dyn_cast<BlockAddress>(Entry);
    BasicBlock *Handler = Label ? CopyOf(Label->getBasicBlock()) : nullptr;
    if (!Targets.contains(Handler))
      continue;
    Switch->addCase(
        ConstantInt::get(cast<IntegerType>(Index->getType()), Number), Handler);
    for (PHINode &Phi : Handler->phis())
      Phi.addIncoming(Phi.getIncomingValueForBlock(From), From);
  }
  for (BasicBlock *Handler : successors(&Copy))
    for (PHINode &Phi : Handler->phis())
      Phi.removeIncomingValue(From, /*DeletePHIIfEmpty=*/false);
  Copy.eraseFromParent();
}

} // namespace xpgo
