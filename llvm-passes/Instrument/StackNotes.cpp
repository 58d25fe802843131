//===- StackNotes.cpp - Tell the runtime of the program's own stacks ------===//

#include "Instrument/StackNotes.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace xpgo {

/// Those of libc's function, whose first argument is a pointer.
static SmallVector<CallBase *> findCalls(Module &M, StringRef Name) {
  SmallVector<CallBase *> Calls;
  if (Function *Callee = M.getFunction(Name); Callee && Callee->isDeclaration())
    for (User *Each : Callee->users())
      if (auto *Call = dyn_cast<CallBase>(Each);
          Call && Call->getCalledOperand() == Callee && Call->arg_size() &&
          Call->getArgOperand(0)->getType()->isPointerTy())
        Calls.push_back(Call);
  return Calls;
}

void noteStacks(Module &M, const RuntimeInterface &Runtime) {
  if (M.getTargetTriple().isX86()) // No signal can split its updates.
    return;
  for (CallBase *Call : findCalls(M, "makecontext")) {
    IRBuilder<> Builder(Call);
    Runtime.call(Builder, NoteStack, Call->getArgOperand(0));
  }
  // Its argument may be wrong, so the runtime asks the kernel afterwards.
  for (CallBase *Call : findCalls(M, "sigaltstack")) {
    if (Call->isMustTailCall())
      continue;
    auto *Invoke = dyn_cast<InvokeInst>(Call);
    IRBuilder<> Builder(Invoke
                            ? &*Invoke->getNormalDest()->getFirstInsertionPt()
                            : Call->getNextNode());
    Runtime.call(Builder, NoteStack,
                 Constant::getNullValue(Builder.getPtrTy()));
  }
}

} // namespace xpgo
