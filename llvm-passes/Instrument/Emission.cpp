//===- Emission.cpp - Small pieces of IR that lowering is made of ---------===//

#include "Instrument/Emission.h"
#include "Instrument/RuntimeInterface.h"
#include "LLVMVersion.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace xpgo {

void enterRarePath(IRBuilderBase &Builder, Value *Condition) {
  Builder.SetInsertPoint(SplitBlockAndInsertIfThen(
      Condition, Builder.GetInsertPoint(), /*Unreachable=*/false,
      MDBuilder(Builder.getContext()).createUnlikelyBranchWeights()));
}

Function *createHelper(Module &M, FunctionType *Type, const Twine &Name) {
  // Not a COMDAT, which would break when objcopy makes hidden symbols local.
  Function *Helper = Function::createWithDefaultAttr(
      Type, GlobalValue::InternalLinkage,
      M.getDataLayout().getProgramAddressSpace(), Name, &M);
  for (auto Kind : {Attribute::NoInline, Attribute::NoUnwind,
                    Attribute::NoProfile, Attribute::NoSanitizeCoverage,
                    Attribute::DisableSanitizerInstrumentation})
    Helper->addFnAttr(Kind);
  return Helper;
}

Function *createThunk(Module &M, FunctionType *Type, StringRef Callee) {
  Function *Thunk = createHelper(M, Type, Callee + "_preserving");
  Thunk->setCallingConv(CallingConv::PreserveMost);
  Thunk->addFnAttr(Attribute::Cold);
  return Thunk;
}

CallInst *callHelper(IRBuilderBase &Builder, Function *Helper,
                     ArrayRef<Value *> Arguments) {
  CallInst *Call = Builder.CreateCall(Helper, Arguments);
  Call->setCallingConv(Helper->getCallingConv());
  Call->setNoSanitizeMetadata();
  return Call;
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

void alignToCacheLine(Function &F) {
  const Module &M = *F.getParent();
  if (tripleOf(M).getArch() == Triple::x86_64 && !isBareMetal(M) &&
      !F.hasOptSize())
    F.setAlignment(std::max(F.getAlign().valueOrOne(), Align(64)));
}

} // namespace xpgo
