//===- BestElementPass.cpp - Keep a search's best element in a register ---===//
//
// In `if (A[I] > A[Best]) Best = I;`, each trip's load waits for the trip
// before it. x86's back end hides that behind a branch, which is mispredicted
// at each new best. But the next A[Best] is one of the two values just loaded:
//
//   if (A[I] > Value) Best = I, Value = A[I];
//
// LLVM sees that in `*P > *Best`, but not with an index or a field.
//
// 1. Take a loop of one block that writes no memory, but for its counters.
// 2. Find an index or pointer that a select keeps or replaces with a candidate.
// 3. Find two loads whose addresses differ only in using those two.
//
//===----------------------------------------------------------------------===//

#include "Tune/BestElementPass.h"
#include "Instrument/Markers.h"
#include "Tune/HotCode.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace xpgo {
namespace {

/// One index of a loop, and the select that chooses its next value.
class Search {
public:
  Search(const Loop &L, PHINode &Best, SelectInst &Choice)
      : L(L), Best(Best), Choice(Choice),
        KeepsIfTrue(Choice.getTrueValue() == &Best),
        Candidate(KeepsIfTrue ? Choice.getFalseValue()
                              : Choice.getTrueValue()) {}

  /// Whether \p New is to the candidate what \p Old is to the best index.
  bool isCounterpart(Value *Old, Value *New, unsigned Depth = 0) const {
    constexpr unsigned MaxDepth = 6;
    if (Old == &Best || L.isLoopInvariant(Old))
      return New == (Old == &Best ? Candidate : Old);
    // The loop's own counter has been widened to the size of an address.
    if ((match(Old, m_SExtLike(m_Specific(&Best))) &&
         match(Candidate, m_NSWTrunc(m_Specific(New)))) ||
        (match(Old, m_ZExt(m_Specific(&Best))) &&
         match(Candidate, m_NUWTrunc(m_Specific(New)))))
      return Old->getType() == New->getType();
    auto *Step = cast<Instruction>(Old);
    auto *Twin = dyn_cast<Instruction>(New);
    return Depth < MaxDepth && Twin && Step->isSameOperationAs(Twin) &&
           isa<GetElementPtrInst, CastInst, BinaryOperator>(Step) &&
           all_of(
               seq(Step->getNumOperands()),
               [&](unsigned Index) {
                 return isCounterpart(Step->getOperand(Index),
                                      Twin->getOperand(Index), Depth + 1);
               });
  }

  /// Replaces \p Old, the load at the best index, with a value that is carried
  /// round the loop.
  void carry(LoadInst &Old, LoadInst &New) const {
    IRBuilder<> Builder(&Best);
    PHINode *Element = Builder.CreatePHI(Old.getType(), 2);
    Builder.SetInsertPoint(New.comesBefore(&Choice) ? Choice.getNextNode()
                                                    : New.getNextNode());
    Value *IfTrue = &New, *IfFalse = Element;
    if (KeepsIfTrue)
      std::swap(IfTrue, IfFalse);
    Value *Next = Builder.CreateSelect(Choice.getCondition(), IfTrue, IfFalse,
                                       "", /*MDFrom=*/&Choice);
    // A switch may lead back by several edges.
    for (BasicBlock *Source : Best.blocks())
      Element->addIncoming(L.contains(Source) ? Next : onEntry(&Old), Source);
    combineMetadataForCSE(&New, &Old, /*DoesKMove=*/false);
    Old.replaceAllUsesWith(Element);
    RecursivelyDeleteTriviallyDeadInstructions(&Old);
  }

private:
  /// Computes before the loop what \p InLoop is on the first trip.
  Value *onEntry(Value *InLoop) const {
    if (InLoop == &Best)
      return Best.getIncomingValueForBlock(L.getLoopPreheader());
    if (L.isLoopInvariant(InLoop))
      return InLoop;
    Instruction *Copy = cast<Instruction>(InLoop)->clone();
    for (Use &Operand : Copy->operands())
      Operand = onEntry(Operand);
    Copy->updateLocationAfterHoist();
    Copy->insertInto(L.getLoopPreheader(),
                     L.getLoopPreheader()->getTerminator()->getIterator());
    return Copy;
  }

  const Loop &L;
  PHINode &Best;
  SelectInst &Choice;
  bool KeepsIfTrue;
  Value *Candidate;
};

} // namespace

static bool providePreheader(Loop &L, FunctionAnalysisManager &FAM) {
  Function &F = *L.getHeader()->getParent();
  return L.getLoopPreheader() ||
         InsertPreheaderForLoop(&L, &FAM.getResult<DominatorTreeAnalysis>(F),
                                &FAM.getResult<LoopAnalysis>(F),
                                /*MSSAU=*/nullptr, /*PreserveLCSSA=*/false);
}

static bool carryOne(Loop &L, FunctionAnalysisManager &FAM) {
  // Searches are short, and every two loads are compared.
  constexpr size_t MaxLoads = 16;
  BasicBlock &Body = *L.getHeader();
  SmallVector<LoadInst *> Loads;
  for (Instruction &I : Body) {
    if (I.mayHaveSideEffects() && !isMarker(I))
      return false;
    if (auto *Load = dyn_cast<LoadInst>(&I); Load && Load->isSimple())
      Loads.push_back(Load);
  }
  if (Loads.size() > MaxLoads)
    return false;

  for (PHINode &Best : Body.phis()) {
    auto *Choice = dyn_cast<SelectInst>(Best.getIncomingValueForBlock(&Body));
    if (!Choice || !L.contains(Choice) || Best.getType()->isVectorTy() ||
        !is_contained(drop_begin(Choice->operand_values()), &Best))
      continue;
    Search Found(L, Best, *Choice);
    for (LoadInst *Old : Loads) {
      for (LoadInst *New : Loads) {
        if (Old == New || Old->getType() != New->getType() ||
            !Found.isCounterpart(Old->getPointerOperand(),
                                 New->getPointerOperand()) ||
            !providePreheader(L, FAM))
          continue;
        reportTuning(*Old, "BestElement",
                     "kept the best element in a register");
        Found.carry(*Old, *New);
        return true;
      }
    }
  }
  return false;
}

PreservedAnalyses BestElementPass::run(Function &F,
                                       FunctionAnalysisManager &FAM) {
  HotCode Code(F, FAM);
  SmallPtrSet<const BasicBlock *, 8> Worthwhile;
  for (const HotInstruction &Hot : Code.instructionsOf(F))
    Worthwhile.insert(Hot.I->getParent());
  if (mayBeTuned(F))
    for (const CallInst *Marker : findMarkers(F))
      Worthwhile.insert(Marker->getParent());
  if (Worthwhile.empty())
    return PreservedAnalyses::all();

  bool Changed = false;
  for (Loop *L : FAM.getResult<LoopAnalysis>(F).getLoopsInPreorder())
    if (L->getNumBlocks() == 1 && Worthwhile.contains(L->getHeader()))
      while (carryOne(*L, FAM))
        Changed = true;
  return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}

} // namespace xpgo
