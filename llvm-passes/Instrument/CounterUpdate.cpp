//===- CounterUpdate.cpp - Emit one update, in the chosen counter mode ----===//
//
// Updates are volatile, so that each reaches the profile file when it is made,
// even if LTO optimises the code again.
//
//===----------------------------------------------------------------------===//

#include "Instrument/CounterUpdate.h"
#include "Instrument/Emission.h"
#include "Instrument/RuntimeInterface.h"
#include "LLVMVersion.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace xpgo {

CounterUpdate::CounterUpdate(const Module &M, const TargetABI &ABI,
                             const Options &Config)
    : IsSystemZ(tripleOf(M).isSystemZ()) {
  if (isBareMetal(M)) {
    // There may be no library to stand in for missing instructions.
    if (Config.Counters == CounterMode::Atomic && ABI.HasAtomics)
      How = Access::AtomicAdd;
  } else if (Config.Counters == CounterMode::Relaxed && ABI.HasAtomic64) {
    How = Access::AtomicLoadAndStore;
  } else if (Config.sharesCounters()) {
    // Even if relaxed: threads that race on two halves could both carry.
    How = Access::AtomicAdd;
  }
  InHalves = How == Access::Plain
                 ? M.getDataLayout().getLargestLegalIntTypeSizeInBits() == 32
                 : !ABI.HasAtomic64;
  SetsBitsAtomically = ABI.HasAtomics || How == Access::AtomicAdd;
}

Value *CounterUpdate::addWord(IRBuilderBase &Builder, Value *Word,
                              Value *Step) const {
  Type *Number = Step->getType();
  Align Natural(Number->getIntegerBitWidth() / 8);
  // In a frame that needs a base pointer, LLVM garbles a symbol in the address
  // of cmpxchg8b.
  if (How != Access::Plain &&
      tripleOf(*Builder.GetInsertBlock()->getModule()).getArch() == Triple::x86)
    Word = Builder.CreateIntToPtr(
        hideOrigin(Builder, Builder.CreatePtrToInt(Word, Builder.getInt32Ty())),
        Builder.getPtrTy());
  if (How == Access::AtomicAdd) {
    AtomicRMWInst *Old = Builder.CreateAtomicRMW(
        AtomicRMWInst::Add, Word, Step, Natural, AtomicOrdering::Monotonic);
    Old->setNoSanitizeMetadata();
    return InHalves ? Builder.CreateAdd(Old, Step) : nullptr;
  }

  LoadInst *Load =
      Builder.CreateAlignedLoad(Number, Word, Natural, /*isVolatile=*/true);
  // Folded, it would be `agsi`, which is interlocked and so slow.
  Value *Sum =
      Builder.CreateAdd(IsSystemZ ? hideOrigin(Builder, Load) : Load, Step);
  StoreInst *Store =
      Builder.CreateAlignedStore(Sum, Word, Natural, /*isVolatile=*/true);
  if (How == Access::AtomicLoadAndStore) {
    Load->setAtomic(AtomicOrdering::Monotonic);
    Store->setAtomic(AtomicOrdering::Monotonic);
  }
  Load->setNoSanitizeMetadata();
  Store->setNoSanitizeMetadata();
  return Sum;
}

/// The low half goes first, so a kill between the two never leaves too much.
void CounterUpdate::addHalves(IRBuilderBase &Builder, Value *Counter,
                              Value *Step) const {
  bool IsBigEndian = Builder.GetInsertBlock()->getDataLayout().isBigEndian();
  Type *Half = Builder.getInt32Ty();
  Value *LowStep = Builder.CreateTrunc(Step, Half);
  Value *Low = addWord(
      Builder, Builder.CreateConstGEP1_32(Half, Counter, IsBigEndian), LowStep);
  Value *HighStep =
      Builder.CreateZExt(Builder.CreateICmpULT(Low, LowStep), Half);
  if (Step != Builder.getInt64(1))
    HighStep = Builder.CreateAdd(
        HighStep, Builder.CreateTrunc(Builder.CreateLShr(Step, 32), Half));
  // A plain add with carry is cheaper than a branch round it.
  if (How == Access::AtomicAdd)
    enterRarePath(Builder, Builder.CreateIsNotNull(HighStep));
  addWord(Builder, Builder.CreateConstGEP1_32(Half, Counter, !IsBigEndian),
          HighStep);
}

void CounterUpdate::add(IRBuilderBase &Builder, Value *Counter,
                        Value *Step) const {
  // Widening a flag takes `ipm` and two more steps; a select is faster.
  if (auto *Flag = dyn_cast<ZExtInst>(Step);
      IsSystemZ && Flag && Flag->getSrcTy()->isIntegerTy(1))
    Step = Builder.CreateSelect(Flag->getOperand(0),
                                hideOrigin(Builder, Builder.getInt64(1)),
                                Builder.getInt64(0));
  if (InHalves)
    addHalves(Builder, Counter, Step);
  else
    addWord(Builder, Counter, Step);
}

/// A bit is set only once, so every mode can afford to do it atomically. A
/// plain store could lose a neighbouring bit that a signal handler has set.
void CounterUpdate::setBit(IRBuilderBase &Builder, Value *Byte,
                           Value *Mask) const {
  LoadInst *Old =
      Builder.CreateLoad(Builder.getInt8Ty(), Byte, /*isVolatile=*/true);
  Old->setNoSanitizeMetadata();
  if (!SetsBitsAtomically) {
    Builder.CreateStore(Builder.CreateOr(Old, Mask), Byte, /*isVolatile=*/true)
        ->setNoSanitizeMetadata();
    return;
  }
  enterRarePath(Builder, Builder.CreateIsNull(Builder.CreateAnd(Old, Mask)));
  Builder
      .CreateAtomicRMW(AtomicRMWInst::Or, Byte, Mask, Align(1),
                       AtomicOrdering::Monotonic)
      ->setNoSanitizeMetadata();
}

} // namespace xpgo
