//===- StackNotes.cpp - Tell the runtime of the program's own stacks ------===//

#include "Instrument/StackNotes.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace xpgo {

/// Those of libc's function, whose first argument is a pointer.
static SmallVector<CallInst *> findCalls(Module &M, StringRef Name) {
  SmallVector<CallInst *> Calls;
  if (Function *Callee = M.getFunction(Name); Callee && Callee->isDeclaration())
    for (User *Each : Callee->users())
      if (auto *Call = dyn_cast<CallInst>(Each);
          Call && Call->getCalledOperand() == Callee && Call->arg_size() &&
          Call->getArgOperand(0)->getType()->isPointerTy() &&
          !Call->isMustTailCall())
        Calls.push_back(Call);
  return Calls;
}

void noteStacks(Module &M, const RuntimeInterface &Runtime) {
  if (M.getTargetTriple().isX86()) // No signal can split its updates.
    return;
  auto NoteAfter = [&](CallInst *Call, Value *Context) {
    IRBuilder<> Builder(Call->getNextNode());
    Runtime.call(Builder, NoteStack, Context);
  };
  for (CallInst *Call : findCalls(M, "makecontext"))
    NoteAfter(Call, Call->getArgOperand(0));
  for (CallInst *Call : findCalls(M, "sigaltstack"))
    NoteAfter(Call, Constant::getNullValue(Call->getArgOperand(0)->getType()));
}

} // namespace xpgo
