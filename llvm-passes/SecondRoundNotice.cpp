//===- SecondRoundNotice.cpp - Speak up in a link that lacks xpgo ---------===//

#include "SecondRoundNotice.h"
#include "LLVMVersion.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;

namespace xpgo {

static constexpr StringLiteral NoticeName = "__xpgo_second_round";
static constexpr StringLiteral Warning = "dontcall-warn";

void postSecondRoundNotice(Module &M) {
  if (M.getFunction(NoticeName) || !tripleOf(M).supportsCOMDAT())
    return;
  // A link keeps one copy, and so warns once.
  Function *Notice = Function::createWithDefaultAttr(
      FunctionType::get(Type::getVoidTy(M.getContext()), /*isVarArg=*/false),
      GlobalValue::LinkOnceAnyLinkage, 0, NoticeName, &M);
  Notice->setComdat(M.getOrInsertComdat(NoticeName));
  Notice->setVisibility(GlobalValue::HiddenVisibility);
  for (auto Kind : {Attribute::NoInline, Attribute::OptimizeNone,
                    Attribute::NoProfile, Attribute::NoUnwind})
    Notice->addFnAttr(Kind);
  Notice->addFnAttr(
      Warning,
      "xpgo's second round did not run in this link, so its counters "
      "are Clang's own or missing; link with xpgo-clang "
      "-fcs-profile-generate, or give lld --load-pass-plugin= with the "
      "path of xpgo-passes.so");
  IRBuilder<> Body(BasicBlock::Create(M.getContext(), "", Notice));
  Body.CreateCall(Notice);
  Body.CreateRetVoid();
  appendToCompilerUsed(M, Notice);
}

void withdrawSecondRoundNotice(Module &M) {
  if (Function *Notice = M.getFunction(NoticeName))
    Notice->removeFnAttr(Warning);
}

} // namespace xpgo
