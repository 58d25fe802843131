//===- ReturnAnalysis.cpp - Which calls return exactly once ---------------===//
//
// LLVM's `willreturn` is not inferred yet where counters are placed, and is
// never given to a function with a loop. Here loops are taken to end if they
// have a way out. Every body starts as returning, and leaks spread from callee
// to caller, in time linear in the module.
//
//===----------------------------------------------------------------------===//

#include "Instrument/ReturnAnalysis.h"
#include "llvm/ADT/SCCIterator.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace xpgo {

static bool hasDeadEnd(const Function &F) {
  for (auto Group = scc_begin(&F); !Group.isAtEnd(); ++Group) {
    SmallPtrSet<const BasicBlock *, 8> Members(Group->begin(), Group->end());
    auto LeadsOut = [&](const BasicBlock *Block) {
      return isa<ReturnInst, UnreachableInst>(Block->getTerminator()) ||
             any_of(successors(Block), [&](const BasicBlock *Successor) {
               return !Members.contains(Successor);
             });
    };
    if (none_of(*Group, LeadsOut))
      return true;
  }
  return false;
}

static bool intrinsicMayLeak(const CallBase &Call) {
  switch (Call.getIntrinsicID()) {
  case Intrinsic::coro_suspend:
  case Intrinsic::coro_await_suspend_void:
  case Intrinsic::coro_await_suspend_bool:
  case Intrinsic::coro_await_suspend_handle:
  case Intrinsic::coro_resume:
  case Intrinsic::coro_destroy:
  case Intrinsic::eh_sjlj_setjmp:
    return true;
  default:
    return false;
  }
}

/// A system call written in assembly clobbers memory.
static bool assemblyMayLeak(const InlineAsm &Assembly) {
  return !Assembly.getAsmString().empty() &&
         StringRef(Assembly.getConstraintString()).contains("~{memory}");
}

/// LLVM knows that free returns, but not these, which C++ calls as often.
static bool isKnownToReturn(StringRef Name) {
  constexpr StringLiteral Prefixes[] = {"_ZdlPv", // operator delete
                                        "_ZdaPv", // operator delete[]
                                        "_ZSt29_Rb_tree_insert_and_rebalance",
                                        "_ZSt28_Rb_tree_rebalance_for_erase"};
  return Name == "pthread_mutex_unlock" ||
         any_of(Prefixes,
                [&](StringRef Start) { return Name.starts_with(Start); });
}

bool ReturnAnalysis::mayLeak(const Instruction &I) const {
  const auto *Call = dyn_cast<CallBase>(&I);
  if (!Call)
    return false;
  if (Call->doesNotReturn() || Call->hasFnAttr(Attribute::ReturnsTwice))
    return true;
  if (const auto *Assembly = dyn_cast<InlineAsm>(Call->getCalledOperand()))
    return assemblyMayLeak(*Assembly);
  const Function *Callee = Call->getCalledFunction();
  if (Callee && Callee->isIntrinsic())
    return intrinsicMayLeak(*Call);
  if (Callee && !Callee->isDeclaration() && !Callee->isInterposable())
    return LeakingBodies.contains(Callee);
  bool Ends =
      Call->willReturn() || (Callee && isKnownToReturn(Callee->getName()));
  return !Ends || !Call->doesNotThrow();
}

ReturnAnalysis::ReturnAnalysis(const Module &M) {
  SmallVector<const Function *> Spreading;
  auto Mark = [&](const Function *F) {
    if (LeakingBodies.insert(F).second)
      Spreading.push_back(F);
  };
  for (const Function &F : M)
    if (!F.isDeclaration() &&
        (F.hasFnAttribute(Attribute::Naked) ||
         any_of(instructions(F),
                [&](const Instruction &I) { return mayLeak(I); }) ||
         hasDeadEnd(F)))
      Mark(&F);
  while (!Spreading.empty())
    for (const User *Caller : Spreading.pop_back_val()->users())
      if (const auto *Call = dyn_cast<CallBase>(Caller); Call && mayLeak(*Call))
        Mark(Call->getFunction());
}

} // namespace xpgo
