//===- CounterUpdate.cpp - Emit one update, in the chosen counter mode ----===//

#include "Instrument/CounterUpdate.h"
#include "Instrument/Emission.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/KnownBits.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace xpgo {

CounterUpdate::CounterUpdate(const Function &F, const RuntimeInterface &Runtime,
                             const Options &Config)
    : Runtime(Runtime), Mode(Config.Counters.value_or(CounterMode::Thread)) {
  const Triple &Target = F.getParent()->getTargetTriple();
  bool IsOwn = Mode == CounterMode::Thread;
  InPlace = IsOwn && Target.isX86();
  Sequence = IsOwn ? UpdateSequence::of(F) : nullptr;
  // Only an optimising back end folds the load and the store into the add.
  InAssembly = InPlace && (!Config.Optimizes || F.hasOptNone());
  InLowHalf = InPlace    ? Target.isArch32Bit()
              : Sequence ? Sequence->isOfLowHalf()
                         : !Runtime.abi().HasAtomic64;
  IsSystemZ = Target.isSystemZ();
}

// x86 assembly is given as bytes, which mean the same under -masm=intel.

void CounterUpdate::addWord(IRBuilderBase &Builder, Value *Counter,
                            Value *Step) const {
  Align Natural(8);
  if (InAssembly) {
    constexpr auto *AddRcxAtRax = ".byte 0x48, 0x01, 0x08";
    emitAssembly(Builder, Builder.getVoidTy(), AddRcxAtRax,
                 "{ax},{cx},~{flags}",
                 {Builder.CreatePtrToInt(Counter, Step->getType()), Step});
    return;
  }
  // In a frame that needs a base pointer, LLVM garbles a symbol in the address
  // of cmpxchg8b.
  if (Builder.GetInsertBlock()->getModule()->getTargetTriple().isX86_32())
    Counter = Builder.CreateIntToPtr(
        hideOrigin(Builder,
                   Builder.CreatePtrToInt(Counter, Builder.getInt32Ty())),
        Builder.getPtrTy());
  if (!InPlace && Mode != CounterMode::Relaxed) {
    Builder
        .CreateAtomicRMW(AtomicRMWInst::Add, Counter, Step, Natural,
                         AtomicOrdering::Monotonic)
        ->setNoSanitizeMetadata();
    return;
  }

  // Volatile, so that each update reaches the file even if LTO sees the loop.
  LoadInst *Load =
      Builder.CreateAlignedLoad(Step->getType(), Counter, Natural, InPlace);
  // Folded, it would be `agsi`, which is interlocked and so slow.
  Value *Sum =
      Builder.CreateAdd(IsSystemZ ? hideOrigin(Builder, Load) : Load, Step);
  StoreInst *Store = Builder.CreateAlignedStore(Sum, Counter, Natural, InPlace);
  if (Mode == CounterMode::Relaxed) {
    Load->setAtomic(AtomicOrdering::Monotonic);
    Store->setAtomic(AtomicOrdering::Monotonic);
  }
  Load->setNoSanitizeMetadata();
  Store->setNoSanitizeMetadata();
}

Value *CounterUpdate::replaceHalfIf(IRBuilderBase &Builder, Value *Half,
                                    Value *Seen, Value *New) const {
  if (InPlace) {
    // cmpxchg %ecx, (%edx); setz %cl. For one thread it needs no lock, which
    // LLVM would add. A flag as the result can crash the back end at -O0.
    constexpr auto *Swap = ".byte 0x0f, 0xb1, 0x0a, 0x0f, 0x94, 0xc1";
    return Builder.CreateIsNotNull(Builder.CreateExtractValue(
        emitAssembly(
            Builder, StructType::get(Builder.getInt8Ty(), Seen->getType()),
            Swap, "={cl},={ax},{dx},{cx},1,~{flags}", {Half, New, Seen}),
        0));
  }
  AtomicCmpXchgInst *Swap = Builder.CreateAtomicCmpXchg(
      Half, Seen, New, Align(4), AtomicOrdering::Monotonic,
      AtomicOrdering::Monotonic);
  Swap->setWeak(true);
  Swap->setNoSanitizeMetadata();
  return Builder.CreateExtractValue(Swap, 1);
}

/// \p Step is 0 or 1. Leaves the builder on the path where it was not added.
void CounterUpdate::tryToAdd(IRBuilderBase &Builder, Value *Half,
                             Value *Step) const {
  if (Sequence) {
    if (!isa<ConstantInt>(Step))
      enterIf(Builder, Builder.CreateIsNotNull(Step));
    Value *Outcome = Sequence->emit(Builder, Half, Builder.getInt32(1));
    return enterRarePath(
        Builder,
        Builder.CreateICmpEQ(Outcome, Builder.getInt32(Sequence->Refusal)));
  }

  LoadInst *Seen =
      Builder.CreateAlignedLoad(Builder.getInt32Ty(), Half, Align(4));
  Seen->setAtomic(AtomicOrdering::Monotonic);
  Seen->setNoSanitizeMetadata();
  Value *Sum = Builder.CreateAdd(Seen, Step);
  MDNode *Unlikely =
      MDBuilder(Builder.getContext()).createUnlikelyBranchWeights();
  Instruction *Failed = nullptr;
  Instruction *Fits = nullptr;
  SplitBlockAndInsertIfThenElse(Builder.CreateICmpULT(Sum, Step),
                                Builder.GetInsertPoint(), &Failed, &Fits,
                                Unlikely);
  Builder.SetInsertPoint(Fits);
  Builder.CreateCondBr(
      Builder.CreateNot(replaceHalfIf(Builder, Half, Seen, Sum)),
      Failed->getParent(), Fits->getSuccessor(0), Unlikely);
  Fits->eraseFromParent();
  Builder.SetInsertPoint(Failed);
}

/// A carry would be a second store, and anything may come between the two. So
/// the low half never wraps here: the runtime makes that update in one step.
void CounterUpdate::addToLowHalf(IRBuilderBase &Builder, Value *Counter,
                                 Value *Step) const {
  const DataLayout &Layout = Builder.GetInsertBlock()->getDataLayout();
  Type *Half = Builder.getInt32Ty();
  if (computeKnownBits(Step, Layout).getMaxValue().isOne())
    tryToAdd(Builder,
             Builder.CreateConstGEP1_32(Half, Counter, Layout.isBigEndian()),
             Builder.CreateTrunc(Step, Half));
  // Their sum would be computed before a loop, and take a register.
  auto [Base, Offset] = splitAddress(Counter, Layout);
  Runtime.call(Builder, AddToCount, {Base, Builder.getInt32(Offset), Step});
}

void CounterUpdate::add(IRBuilderBase &Builder, Value *Counter,
                        Value *Step) const {
  // Widening a flag takes `ipm` and two more steps; a select is faster.
  if (auto *Flag = dyn_cast<ZExtInst>(Step);
      IsSystemZ && Flag && Flag->getSrcTy()->isIntegerTy(1))
    Step = Builder.CreateSelect(Flag->getOperand(0),
                                hideOrigin(Builder, Builder.getInt64(1)),
                                Builder.getInt64(0));
  if (InLowHalf)
    addToLowHalf(Builder, Counter, Step);
  else if (Sequence)
    Sequence->emit(Builder, Counter, Step);
  else
    addWord(Builder, Counter, Step);
}

/// A bit is set only once, so every mode can afford to do it atomically. A
/// plain store could bring back the neighbours that a reset has just cleared.
void setBit(IRBuilderBase &Builder, Value *Byte, Value *Mask) {
  LoadInst *Old = Builder.CreateLoad(Builder.getInt8Ty(), Byte);
  Old->setAtomic(AtomicOrdering::Monotonic);
  Old->setNoSanitizeMetadata();
  enterRarePath(Builder, Builder.CreateIsNull(Builder.CreateAnd(Old, Mask)));
  Builder
      .CreateAtomicRMW(AtomicRMWInst::Or, Byte, Mask, Align(1),
                       AtomicOrdering::Monotonic)
      ->setNoSanitizeMetadata();
}

} // namespace xpgo
