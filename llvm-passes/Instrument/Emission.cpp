//===- Emission.cpp - Small pieces of IR that lowering is made of ---------===//

#include "Instrument/Emission.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace xpgo {

void enterIf(IRBuilderBase &Builder, Value *Condition, MDNode *Weights) {
  Builder.SetInsertPoint(SplitBlockAndInsertIfThen(
      Condition, Builder.GetInsertPoint(), /*Unreachable=*/false, Weights));
}

void enterRarePath(IRBuilderBase &Builder, Value *Condition) {
  enterIf(Builder, Condition,
          MDBuilder(Builder.getContext()).createUnlikelyBranchWeights());
}

Value *emitAssembly(IRBuilderBase &Builder, Type *Result, StringRef Text,
                    StringRef Constraints, ArrayRef<Value *> Operands) {
  auto Types = to_vector(map_range(Operands, std::mem_fn(&Value::getType)));
  CallInst *Code = Builder.CreateCall(
      InlineAsm::get(FunctionType::get(Result, Types, /*isVarArg=*/false), Text,
                     Constraints, /*hasSideEffects=*/true),
      Operands);
  Code->setDoesNotThrow();
  Code->setNoSanitizeMetadata();
  return Code;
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

std::pair<Value *, int64_t> splitAddress(Value *Address,
                                         const DataLayout &Layout) {
  APInt Offset(Layout.getIndexSizeInBits(0), 0);
  Value *Base = Address->stripAndAccumulateConstantOffsets(
      Layout, Offset, /*AllowNonInbounds=*/true);
  return {Base, Offset.getSExtValue()};
}

} // namespace xpgo
