//===- HeldCounts.cpp - Keep a busy counter's value in a register ---------===//
//
// An add in memory waits for the store before it, which takes longer than a
// whole trip of a tight loop. But between two calls only this code changes the
// thread's counters, so it need not read them back:
//
//   N = *Counter;
//   do { *Counter = ++N; ... } while (...);
//
// Each count still reaches the file as it is made. This is done within a block,
// and around an innermost loop for as many counters as there are registers.
//
//===----------------------------------------------------------------------===//

#include "Instrument/HeldCounts.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/SSAUpdater.h"

using namespace llvm;

namespace xpgo {
namespace {

using CounterKey = std::pair<const GlobalVariable *, uint64_t>;

/// One counter's updates in one loop.
struct LoopCounter {
  SmallVector<const PlainUpdate *, 2> Updates;
  unsigned NumOnEveryTrip = 0;
};

} // namespace

static CounterKey keyOf(const PlainUpdate &Update) {
  return {Update.Counter.Block, Update.Counter.Offset};
}

/// A callee may count, fork or reset. Code with volatile or atomic accesses may
/// be waiting for a signal handler that does.
static bool mayChangeCounters(const Instruction &I) {
  if (const auto *Call = dyn_cast<CallBase>(&I))
    return Call->isInlineAsm()
               ? !Call->doesNotAccessMemory()
               : !isa<IntrinsicInst>(Call) || isa<AnyMemIntrinsic>(Call) ||
                     !Call->hasFnAttr(Attribute::NoCallback);
  return (I.isVolatile() || I.isAtomic()) &&
         !I.hasMetadata(LLVMContext::MD_nosanitize);
}

static void replaceLoad(const PlainUpdate &Update, Value *Count) {
  Update.Load->replaceAllUsesWith(Count);
  Update.Load->eraseFromParent();
}

/// An estimate: what the loop carries round, and what it reads from outside.
static unsigned countBusyRegisters(const Loop &L) {
  SmallPtrSet<const Value *, 16> Busy;
  auto Note = [&](const Value *Live) {
    if (Live->getType()->isIntOrPtrTy())
      Busy.insert(Live);
  };
  for (const PHINode &Carried : L.getHeader()->phis())
    Note(&Carried);
  for (const BasicBlock *Block : L.blocks())
    for (const Instruction &I : *Block)
      for (const Value *Operand : I.operand_values())
        if (!isa<PHINode>(I) &&
            !isa<ConstantData, Function, AllocaInst>(Operand) &&
            L.isLoopInvariant(Operand))
          Note(Operand);
  return Busy.size();
}

static bool canHoldIn(const Loop &L) {
  auto IsQuiet = [](const BasicBlock *Block) {
    return none_of(*Block, mayChangeCounters);
  };
  auto EndsInJump = [](const BasicBlock *Block) {
    return isa<BranchInst, SwitchInst>(Block->getTerminator());
  };
  return L.isInnermost() && all_of(L.blocks(), IsQuiet) &&
         all_of(predecessors(L.getHeader()), EndsInJump);
}

using Addresser = function_ref<Value *(IRBuilderBase &, Location)>;

/// \p Updates are the counter's in \p L, in the function's order.
static void holdAround(const Loop &L, ArrayRef<const PlainUpdate *> Updates,
                       Addresser AddressOf) {
  const PlainUpdate &First = *Updates.front();
  SSAUpdater Count;
  Count.Initialize(First.Load->getType(), "");
  for (BasicBlock *Source : predecessors(L.getHeader())) {
    if (L.contains(Source) || Count.HasValueForBlock(Source))
      continue;
    IRBuilder<> Builder(Source->getTerminator());
    Value *Address = AddressOf(Builder, First.Counter);
    Instruction *Load = Builder.Insert(First.Load->clone());
    Load->setOperand(LoadInst::getPointerOperandIndex(), Address);
    Count.AddAvailableValue(Source, Load);
  }
  for (const PlainUpdate *Update : Updates)
    Count.AddAvailableValue(Update->Store->getParent(),
                            Update->Store->getValueOperand());
  const StoreInst *Previous = nullptr;
  for (const PlainUpdate *Update : Updates) {
    BasicBlock *Block = Update->Store->getParent();
    if (Update->Load)
      replaceLoad(*Update, Previous && Previous->getParent() == Block
                               ? Previous->getOperand(0)
                               : Count.GetValueInMiddleOfBlock(Block));
    Previous = Update->Store;
  }
}

static void holdInLoops(Function &F, ArrayRef<PlainUpdate> Updates,
                        const TargetTransformInfo &Target,
                        Addresser AddressOf) {
  DominatorTree Dominators(F);
  LoopInfo Loops(Dominators);
  MapVector<const Loop *, MapVector<CounterKey, LoopCounter>> ByLoop;
  for (const PlainUpdate &Update : Updates) {
    const BasicBlock *Block = Update.Store->getParent();
    const Loop *L = Loops.getLoopFor(Block);
    if (!L)
      continue;
    LoopCounter &Counter = ByLoop[L][keyOf(Update)];
    Counter.Updates.push_back(&Update);
    Counter.NumOnEveryTrip +=
        L->getLoopLatch() && Dominators.dominates(Block, L->getLoopLatch());
  }

  // For the stack pointer, the counters' base and intermediate results.
  constexpr unsigned NumReserved = 5;
  unsigned NumRegisters = Target.getNumberOfRegisters(
      Target.getRegisterClassForType(/*Vector=*/false));
  for (auto &[L, ByKey] : ByLoop) {
    if (!canHoldIn(*L))
      continue;
    auto Counters = to_vector(make_second_range(ByKey));
    stable_sort(Counters, [](const auto &Left, const auto &Right) {
      return Left.NumOnEveryTrip > Right.NumOnEveryTrip;
    });
    unsigned NumBusy = NumReserved + countBusyRegisters(*L);
    for (const LoopCounter &Counter : Counters)
      if (NumBusy++ < NumRegisters || Counter.NumOnEveryTrip > 1)
        holdAround(*L, Counter.Updates, AddressOf);
  }
}

static bool isQuietBetween(const Instruction &First, const Instruction &Last) {
  // Farther apart, the store has had time to finish.
  constexpr unsigned MaxDistance = 40;
  const Instruction *I = &First;
  for (unsigned Distance = 0; I && Distance < MaxDistance;
       ++Distance, I = I->getNextNode())
    if (I == &Last || mayChangeCounters(*I))
      return I == &Last;
  return false;
}

void holdCounts(ArrayRef<PlainUpdate> Updates,
                const TargetTransformInfo &Target, Addresser AddressOf) {
  if (Updates.empty())
    return;
  SmallVector<PlainUpdate> Left(Updates);
  DenseMap<CounterKey, StoreInst *> Latest;
  for (PlainUpdate &Update : Left) {
    StoreInst *Previous = std::exchange(Latest[keyOf(Update)], Update.Store);
    if (Previous && isQuietBetween(*Previous, *Update.Load)) {
      replaceLoad(Update, Previous->getValueOperand());
      Update.Load = nullptr;
    }
  }
  holdInLoops(*Left.front().Store->getFunction(), Left, Target, AddressOf);
}

} // namespace xpgo
