//===- Markers.cpp - Instrumentation between placement and lowering -------===//

#include "Instrument/Markers.h"
#include "LLVMVersion.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace xpgo {

void MarkerBuilder::count(Instruction *Before, Value *Index,
                          Value *Step) const {
  IRBuilder<> Builder(Before);
  SmallVector<Value *> Operands{
      Name, Builder.getInt64(Shape.Hash),
      Builder.getInt32(Shape.NumCounters + Shape.LeakKeys.size()), Index};
  if (Step)
    Operands.push_back(Builder.CreateZExt(Step, Builder.getInt64Ty()));
  callIntrinsic(Builder,
                Step ? Intrinsic::instrprof_increment_step
                     : Intrinsic::instrprof_increment,
                Operands);
}

void MarkerBuilder::count(Instruction *Before, uint32_t Index,
                          Value *Step) const {
  count(Before, ConstantInt::get(Type::getInt32Ty(Name->getContext()), Index),
        Step);
}

void MarkerBuilder::recordValue(Instruction *Before, InstrProfValueKind Kind,
                                uint32_t Site, Value *Observed) const {
  IRBuilder<> Builder(Before);
  Observed = Observed->getType()->isPointerTy()
                 ? Builder.CreatePtrToInt(Observed, Builder.getInt64Ty())
                 : Builder.CreateZExtOrTrunc(Observed, Builder.getInt64Ty());
  callIntrinsic(Builder, Intrinsic::instrprof_value_profile,
                {Name, Builder.getInt64(Shape.Hash), Observed,
                 Builder.getInt32(Kind), Builder.getInt32(Site)});
}

bool isMarker(const Instruction &I) {
  const auto *Call = dyn_cast<IntrinsicInst>(&I);
  return Call &&
         Call->getCalledFunction()->getName().starts_with("llvm.instrprof.");
}

SmallVector<CallInst *> findMarkers(Function &F) {
  SmallVector<CallInst *> Markers;
  for (Instruction &I : instructions(F))
    if (isMarker(I))
      Markers.push_back(cast<CallInst>(&I));
  return Markers;
}

void describeEffects(CallInst &Marker) {
  Marker.setMemoryEffects(MemoryEffects::inaccessibleMemOnly());
  // NoMerge: merging two markers would put phis in their constant operands.
  for (auto Kind : {Attribute::WillReturn, Attribute::NoSync, Attribute::NoFree,
                    Attribute::NoCallback, Attribute::NoMerge})
    Marker.addFnAttr(Kind);
}

void hideFromInliner(CallInst &Marker) {
  Marker.addFnAttr(
      Attribute::get(Marker.getContext(), "call-inline-cost", "0"));
}

bool isPlainIncrement(const Instruction &I) {
  const auto *Call = dyn_cast<IntrinsicInst>(&I);
  return Call && Call->getIntrinsicID() == Intrinsic::instrprof_increment &&
         isa<ConstantInt>(Call->getArgOperand(operand::Index));
}

void insertWithStep(const CallInst &Increment, Value *Step,
                    Instruction *Before) {
  SmallVector<Value *> Operands(Increment.args());
  Operands.push_back(Step);
  IRBuilder<> Builder(Before);
  callIntrinsic(Builder, Intrinsic::instrprof_increment_step, Operands)
      ->setAttributes(Increment.getAttributes());
}

GlobalVariable *nameVariableOf(const CallInst &Marker) {
  return cast<GlobalVariable>(Marker.getArgOperand(0)->stripPointerCasts());
}

RecordKey recordOf(const CallInst &Marker) {
  return {getPGOFuncNameVarInitializer(nameVariableOf(Marker)),
          constantOperand(Marker, operand::Hash)};
}

uint64_t constantOperand(const CallInst &Marker, unsigned Index) {
  return cast<ConstantInt>(Marker.getArgOperand(Index))->getZExtValue();
}

} // namespace xpgo
