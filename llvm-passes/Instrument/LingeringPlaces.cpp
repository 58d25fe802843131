//===- LingeringPlaces.cpp - Where a thread may stay for long -------------===//
//
// After another thread resets or renames the profile, a thread counts in memory
// until it hears its recall, mostly on entering a function. But in
//
//   for (;;) { sem_wait(&Work); serve(); }
//
// it never would, if serve() is inlined or static. So it also listens:
//
// - wherever code can run again: on a loop's way back, after setjmp, and on
//   entering a recursive function;
// - around calls that wait or end the process, which are known by name.
//
//===----------------------------------------------------------------------===//

#include "Instrument/LingeringPlaces.h"
#include "Instrument/Markers.h"
#include "llvm/ADT/SCCIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/Analysis/CallGraph.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Support/Regex.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace xpgo {

static bool waitsOrEnds(const CallBase &Call) {
  static const Regex Names(
      "wait|sleep|poll|select|join|yield|suspend|pause|scanf|_exit$|"
      "^(_Exit|abort|raise|kill|accept4?|f?exec[lv]p?e?|[fp]?readv?|fgets|"
      "get(char|delim|line)|msgrcv|recv(from|m?msg)?|syscall)$");
  const Function *Callee = Call.getCalledFunction();
  return Callee && Callee->isDeclaration() && !Callee->isIntrinsic() &&
         Names.match(Callee->getName());
}

static bool returnsTwice(const CallBase &Call) {
  return Call.hasFnAttr(Attribute::ReturnsTwice) ||
         Call.getIntrinsicID() == Intrinsic::eh_sjlj_setjmp;
}

/// A check after such a call would be of no use, and would spoil a tail call.
static bool endsFunction(const CallBase &Call) {
  const Instruction *Next = Call.getNextNode();
  while (Next->isCast())
    Next = Next->getNextNode();
  if (const auto *Jump = dyn_cast<BranchInst>(Next);
      Jump && Jump->isUnconditional())
    Next = &*Jump->getSuccessor(0)->getFirstNonPHIIt();
  return isa<ReturnInst, UnreachableInst>(Next);
}

/// Not the loop's top if it can be helped: many loops go round only once.
static BasicBlock::iterator findWayBack(BasicBlock *From, BasicBlock *Top) {
  auto *Jump = dyn_cast<BranchInst>(From->getTerminator());
  if (!Jump || count(successors(From), Top) != 1)
    return Top->getFirstInsertionPt();
  BasicBlock *Own = Jump->isConditional() ? SplitEdge(From, Top) : From;
  return Own->getTerminator()->getIterator();
}

DenseSet<const Function *> findRecursiveFunctions(Module &M) {
  DenseSet<const Function *> Recursive;
  CallGraph Calls(M);
  for (auto Callers = scc_begin(&Calls); !Callers.isAtEnd(); ++Callers)
    if (Callers.hasCycle())
      for (const CallGraphNode *Each : *Callers)
        Recursive.insert(Each->getFunction());
  return Recursive;
}

SmallVector<Instruction *> findLingeringPlaces(Function &F) {
  SetVector<Instruction *, SmallVector<Instruction *>> Places;
  auto Add = [&](BasicBlock::iterator Place) {
    while (isMarker(*Place))
      ++Place;
    Places.insert(&*Place);
  };
  auto AddAfter = [&](CallBase &Call) {
    if (auto *Invoke = dyn_cast<InvokeInst>(&Call))
      Add(Invoke->getNormalDest()->getFirstInsertionPt());
    else if (!endsFunction(Call))
      Add(std::next(Call.getIterator()));
  };

  SmallVector<std::pair<const BasicBlock *, const BasicBlock *>> BackEdges;
  FindFunctionBackedges(F, BackEdges);
  for (auto [From, Top] : BackEdges)
    Add(findWayBack(const_cast<BasicBlock *>(From),
                    const_cast<BasicBlock *>(Top)));
  for (Instruction &I : instructions(F)) {
    auto *Call = dyn_cast<CallBase>(&I);
    bool Waits = Call && waitsOrEnds(*Call);
    if (Waits)
      Add(Call->getIterator());
    if (Waits || (Call && returnsTwice(*Call)))
      AddAfter(*Call);
  }
  return Places.takeVector();
}

} // namespace xpgo
