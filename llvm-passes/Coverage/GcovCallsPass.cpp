//===- GcovCallsPass.cpp - Give gcov's calls the target's ABI -------------===//

#include "Coverage/GcovCallsPass.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace xpgo {

PreservedAnalyses GcovCallsPass::run(Module &M, ModuleAnalysisManager &) {
  PreservedAnalyses Preserved = PreservedAnalyses::all();
  for (const Prototype &Callee : GcovFunctions) {
    Function *Stock = M.getFunction(Callee.Name);
    auto Calls = [&](const Use &Reference) {
      const auto *Call = dyn_cast<CallInst>(Reference.getUser());
      return Call && Call->isCallee(&Reference);
    };
    if (!Stock || !Stock->isDeclaration() || !all_of(Stock->uses(), Calls))
      continue;
    Stock->setName("");
    RuntimeInterface Runtime(M);
    for (User *Caller : make_early_inc_range(Stock->users())) {
      auto *Call = cast<CallInst>(Caller);
      IRBuilder<> Builder(Call);
      Call->replaceAllUsesWith(
          Runtime.call(Builder, Callee, SmallVector<Value *>(Call->args())));
      Call->eraseFromParent();
    }
    Stock->eraseFromParent();
    Preserved = PreservedAnalyses::none();
  }
  return Preserved;
}

} // namespace xpgo
