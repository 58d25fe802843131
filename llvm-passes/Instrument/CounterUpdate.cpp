//===- CounterUpdate.cpp - Emit one update, in the chosen counter mode ----===//

#include "Instrument/CounterUpdate.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace xpgo {

CounterUpdate::CounterUpdate(const Function &F, const TargetABI &ABI,
                             const Options &Config)
    : Mode(Config.Counters.value_or(CounterMode::Thread)) {
  const Triple &Target = F.getParent()->getTargetTriple();
  bool IsOwn = Mode == CounterMode::Thread;
  InPlace = IsOwn && Target.isX86();
  Sequence = IsOwn ? UpdateSequence::of(F) : nullptr;
  // Only an optimising back end folds the load and the store into the add.
  InAssembly = InPlace && (!Config.Optimizes || F.hasOptNone());
  InHalves = IsOwn ? Target.isArch32Bit() : !ABI.HasAtomic64;
  BigEndian = F.getDataLayout().isBigEndian();
  IsSystemZ = Target.isSystemZ();
}

Value *hideOrigin(IRBuilderBase &Builder, Value *Known) {
  Type *Number = Known->getType();
  CallInst *Copy = Builder.CreateCall(
      InlineAsm::get(FunctionType::get(Number, Number, /*isVarArg=*/false), "",
                     "=r,0", /*hasSideEffects=*/false),
      Known);
  Copy->setDoesNotAccessMemory();
  Copy->setDoesNotThrow();
  return Copy;
}

Value *CounterUpdate::addWord(IRBuilderBase &Builder, Value *Address,
                              Value *Step) const {
  if (Sequence)
    return Sequence->emit(Builder, Address, Step);

  Align Natural(Step->getType()->getIntegerBitWidth() / 8);
  if (!InPlace && Mode != CounterMode::Relaxed) {
    AtomicRMWInst *Update = Builder.CreateAtomicRMW(
        AtomicRMWInst::Add, Address, Step, Natural, AtomicOrdering::Monotonic);
    Update->setNoSanitizeMetadata();
    return InHalves ? Builder.CreateAdd(Update, Step) : nullptr;
  }

  // Volatile, so that each update reaches the file even if LTO sees the loop.
  LoadInst *Load =
      Builder.CreateAlignedLoad(Step->getType(), Address, Natural, InPlace);
  // Folded, it would be `agsi`, which is interlocked and so slow.
  Value *Sum =
      Builder.CreateAdd(IsSystemZ ? hideOrigin(Builder, Load) : Load, Step);
  StoreInst *Store = Builder.CreateAlignedStore(Sum, Address, Natural, InPlace);
  if (Mode == CounterMode::Relaxed) {
    Load->setAtomic(AtomicOrdering::Monotonic);
    Store->setAtomic(AtomicOrdering::Monotonic);
  }
  Load->setNoSanitizeMetadata();
  Store->setNoSanitizeMetadata();
  return Sum;
}

/// The update that wraps the low half carries the one.
void CounterUpdate::addInHalves(IRBuilderBase &Builder, Value *Counter,
                                Value *Step) const {
  Type *Half = Builder.getInt32Ty();
  auto AddressOf = [&](bool High) {
    return Builder.CreateConstGEP1_32(Half, Counter, High != BigEndian);
  };
  Value *Low = Builder.CreateTrunc(Step, Half);
  Value *Wrapped = Builder.CreateICmpULT(
      addWord(Builder, AddressOf(/*High=*/false), Low), Low);
  Value *Carry = Builder.CreateAdd(
      Builder.CreateZExt(Wrapped, Half),
      Builder.CreateTrunc(Builder.CreateLShr(Step, 32), Half));
  if (!InPlace)
    Builder.SetInsertPoint(SplitBlockAndInsertIfThen(
        Builder.CreateIsNotNull(Carry), Builder.GetInsertPoint(),
        /*Unreachable=*/false,
        MDBuilder(Builder.getContext()).createUnlikelyBranchWeights()));
  addWord(Builder, AddressOf(/*High=*/true), Carry);
}

/// As bytes, which mean the same under -masm=intel.
void CounterUpdate::addInAssembly(IRBuilderBase &Builder, Value *Counter,
                                  Value *Step) const {
  constexpr auto *AddRcxAtRax = ".byte 0x48, 0x01, 0x08";
  constexpr auto *AddEdxEcxAtEax = ".byte 0x01, 0x08, 0x11, 0x50, 0x04";
  Type *Word = Builder.getIntNTy(InHalves ? 32 : 64);
  SmallVector<Value *> Operands = {Builder.CreatePtrToInt(Counter, Word),
                                   Builder.CreateTrunc(Step, Word)};
  if (InHalves)
    Operands.push_back(Builder.CreateTrunc(Builder.CreateLShr(Step, 32), Word));
  CallInst *Update = Builder.CreateCall(
      InlineAsm::get(
          FunctionType::get(Builder.getVoidTy(),
                            SmallVector<Type *>(Operands.size(), Word),
                            /*isVarArg=*/false),
          InHalves ? AddEdxEcxAtEax : AddRcxAtRax,
          InHalves ? "{ax},{cx},{dx},~{flags}" : "{ax},{cx},~{flags}",
          /*hasSideEffects=*/true),
      Operands);
  Update->setDoesNotThrow();
  Update->setNoSanitizeMetadata();
}

void CounterUpdate::add(IRBuilderBase &Builder, Value *Counter,
                        Value *Step) const {
  // Widening a flag takes `ipm` and two more steps; a select is faster.
  if (auto *Flag = dyn_cast<ZExtInst>(Step);
      IsSystemZ && Flag && Flag->getSrcTy()->isIntegerTy(1))
    Step = Builder.CreateSelect(Flag->getOperand(0),
                                hideOrigin(Builder, Builder.getInt64(1)),
                                Builder.getInt64(0));
  if (InAssembly)
    addInAssembly(Builder, Counter, Step);
  else if (InHalves)
    addInHalves(Builder, Counter, Step);
  else
    addWord(Builder, Counter, Step);
}

/// A bit is set only once, so every mode can afford to do it atomically. A
/// plain store could bring back the neighbours that a reset has just cleared.
void setBit(IRBuilderBase &Builder, Value *Byte, Value *Mask) {
  LoadInst *Old = Builder.CreateLoad(Builder.getInt8Ty(), Byte);
  Old->setAtomic(AtomicOrdering::Monotonic);
  Old->setNoSanitizeMetadata();
  Builder.SetInsertPoint(SplitBlockAndInsertIfThen(
      Builder.CreateIsNull(Builder.CreateAnd(Old, Mask)),
      Builder.GetInsertPoint(), /*Unreachable=*/false,
      MDBuilder(Builder.getContext()).createUnlikelyBranchWeights()));
  Builder
      .CreateAtomicRMW(AtomicRMWInst::Or, Byte, Mask, Align(1),
                       AtomicOrdering::Monotonic)
      ->setNoSanitizeMetadata();
}

} // namespace xpgo
