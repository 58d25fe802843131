//===- GcovCallsPass.cpp - Give gcov's calls the target's ABI -------------===//

#include "Coverage/GcovCallsPass.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace xpgo {

PreservedAnalyses GcovCallsPass::run(Module &M, ModuleAnalysisManager &) {
  PreservedAnalyses Preserved = PreservedAnalyses::all();
  for (const Prototype &Callee : GcovFunctions) {
    Function *Declared = M.getFunction(Callee.Name);
    if (!Declared || !Declared->isDeclaration())
      continue;
    RuntimeInterface Runtime(M);
    for (User *Caller : to_vector(Declared->users())) {
      auto *Old = dyn_cast<CallInst>(Caller);
      if (!Old || Old->getCalledFunction() != Declared)
        continue;
      IRBuilder<> Builder(Old);
      CallInst *New =
          Runtime.call(Builder, Callee, SmallVector<Value *>(Old->args()));
      Declared->setAttributes(New->getAttributes());
      Old->replaceAllUsesWith(New);
      Old->eraseFromParent();
    }
    Preserved = PreservedAnalyses::none();
  }
  return Preserved;
}

} // namespace xpgo
