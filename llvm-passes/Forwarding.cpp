//===- Forwarding.cpp - Hand a call on to a copy of its function ----------===//

#include "Forwarding.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace xpgo {

static bool needsOwnFrame(const Instruction &I) {
  const auto *Call = dyn_cast<CallBase>(&I);
  return Call && (Call->isMustTailCall() ||
                  is_contained<std::array<Intrinsic::ID, 3>>(
                      {Intrinsic::returnaddress, Intrinsic::frameaddress,
                       Intrinsic::addressofreturnaddress},
                      Call->getIntrinsicID()));
}

bool canForward(const Function &F) {
  return !F.isVarArg() &&
         none_of(F.args(),
                 std::mem_fn(&Argument::hasPassPointeeByValueCopyAttr)) &&
         none_of(F, std::mem_fn(&BasicBlock::hasAddressTaken)) &&
         none_of(instructions(F), needsOwnFrame);
}

BasicBlock *startAnew(Function &F, IRBuilderBase &Builder) {
  BasicBlock *Old = &F.front();
  BasicBlock *Entry = BasicBlock::Create(F.getContext(), "", &F, Old);
  for (Instruction &I : make_early_inc_range(*Old))
    if (auto *Local = dyn_cast<AllocaInst>(&I);
        Local && isa<Constant>(Local->getArraySize()))
      Local->moveBefore(*Entry, Entry->end());
  Builder.SetInsertPoint(Entry);
  if (DISubprogram *Source = F.getSubprogram())
    Builder.SetCurrentDebugLocation(
        DILocation::get(F.getContext(), Source->getScopeLine(), 0, Source));
  return Old;
}

static constexpr StringLiteral ForwardsAttribute = "xpgo-forwards";

bool forwards(const Function &F) { return F.hasFnAttribute(ForwardsAttribute); }

void forwardIf(Function &F, Function &Copy, MDNode *BranchWeights,
               function_ref<Value *(IRBuilderBase &)> EmitCondition) {
  Copy.setLinkage(GlobalValue::InternalLinkage);
  Copy.setComdat(F.getComdat());
  F.removeFnAttr(Attribute::Memory);
  F.addFnAttr(ForwardsAttribute);

  IRBuilder<> Builder(F.getContext());
  BasicBlock *Body = startAnew(F, Builder);
  BasicBlock *Jump = BasicBlock::Create(F.getContext(), "", &F, Body);
  Builder.CreateCondBr(EmitCondition(Builder), Jump, Body, BranchWeights);

  Builder.SetInsertPoint(Jump);
  CallInst *Call = Builder.CreateCall(
      &Copy, SmallVector<Value *>(make_pointer_range(F.args())));
  Call->setAttributes(F.getAttributes().removeFnAttributes(F.getContext()));
  Call->setCallingConv(F.getCallingConv());
  Call->setTailCall();
  Builder.CreateRet(Call->getType()->isVoidTy() ? nullptr : Call);
}

} // namespace xpgo
