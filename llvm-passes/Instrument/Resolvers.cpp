//===- Resolvers.cpp - Let ifunc resolvers call instrumented code ---------===//

#include "Instrument/Resolvers.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace xpgo {

void prepareResolvers(Module &M, const RuntimeInterface &Runtime) {
  SmallPtrSet<Function *, 4> Prepared;
  for (GlobalIFunc &IFunc : M.ifuncs()) {
    Function *Resolver = IFunc.getResolverFunction();
    if (!Resolver || Resolver->hasFnAttribute(Attribute::Naked) ||
        !Prepared.insert(Resolver).second)
      continue;
    // Code that LTO inlined here could read the thread pointer too early.
    for (Instruction &I : instructions(Resolver))
      if (auto *Call = dyn_cast<CallBase>(&I);
          Call && !isa<IntrinsicInst>(I) &&
          !Call->hasFnAttr(Attribute::AlwaysInline))
        Call->setIsNoInline();
    IRBuilder<> Builder(
        &*Resolver->getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    Runtime.call(Builder, ProvideThreadPointer, {});
  }
}

} // namespace xpgo
