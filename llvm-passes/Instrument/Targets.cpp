//===- Targets.cpp - Tell the runtime what an indirect call may reach -----===//

#include "Instrument/Targets.h"
#include "runtime/Format.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;

namespace xpgo {

GlobalVariable *offerAsTarget(Function &F, Constant *Descriptor) {
  if (F.isDeclarationForLinker() ||
      (F.hasLocalLinkage() && !F.hasAddressTaken()))
    return nullptr;
  Module &M = *F.getParent();
  Type *Half = Type::getInt32Ty(M.getContext());
  Type *Word = M.getDataLayout().getIntPtrType(M.getContext());
  auto *Fields = StructType::get(Half, Half, F.getType());
  auto *Target = new GlobalVariable(M, Fields, /*isConstant=*/false,
                                    GlobalValue::PrivateLinkage,
                                    /*Initializer=*/nullptr, "__xpgo_target");
  Constant *Place =
      ConstantExpr::getSub(ConstantExpr::getPtrToInt(Descriptor, Word),
                           ConstantExpr::getPtrToInt(Target, Word));
  Target->setInitializer(ConstantStruct::get(
      Fields, {ConstantInt::get(Half, format::TargetMagic),
               ConstantExpr::getTruncOrBitCast(Place, Half), &F}));
  Target->setSection("xpgo_targets");
  Target->setAlignment(M.getDataLayout().getPointerABIAlignment(0));
  Target->setNoSanitizeMetadata();
  // The function's own COMDAT comes first, since the object whose record the
  // linker keeps may have inlined the function away.
  Target->setComdat(
      F.hasComdat()
          ? F.getComdat()
          : cast<GlobalVariable>(getUnderlyingObject(Descriptor))->getComdat());
  return Target;
}

static constexpr StringLiteral TargetsName = "xpgo.targets";

void noteTarget(Function &F, Constant *Descriptor) {
  F.getParent()
      ->getOrInsertNamedMetadata(TargetsName)
      ->addOperand(
          MDNode::get(F.getContext(), {ConstantAsMetadata::get(&F),
                                       ConstantAsMetadata::get(Descriptor)}));
}

void offerNotedTargets(Module &M) {
  NamedMDNode *Notes = M.getOrInsertNamedMetadata(TargetsName);
  SmallPtrSet<Function *, 32> Seen;
  SmallVector<GlobalValue *> Targets;
  for (const MDNode *Note : Notes->operands()) {
    auto *F = mdconst::dyn_extract_or_null<Function>(Note->getOperand(0));
    auto *Descriptor = mdconst::extract_or_null<Constant>(Note->getOperand(1));
    if (F && Descriptor && Seen.insert(F).second)
      if (GlobalVariable *Target = offerAsTarget(*F, Descriptor))
        Targets.push_back(Target);
  }
  Notes->eraseFromParent();
  appendToCompilerUsed(M, Targets);
}

} // namespace xpgo
