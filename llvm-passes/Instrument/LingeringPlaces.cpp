//===- LingeringPlaces.cpp - Where a thread may stay for long -------------===//
//
// After another thread resets or renames the profile, a thread counts in memory
// until it hears its recall, mostly on entering a function. But in
//
//   for (;;) { sem_wait(&Work); serve(); }
//
// it never would, if serve() is inlined or static. Listening in every loop
// would slow all training, so it listens where that costs next to nothing:
//
// - around calls that wait or end the process, which are known by name;
// - on entering a static function that a loop calls, or a recursive one;
// - after a call to a library that a loop makes in every round;
// - where a loop reads the flag that ends it, or at its top if nothing does;
// - in every loop at -O0, or of a file that calls for a reset or a new name.
//
//===----------------------------------------------------------------------===//

#include "Instrument/LingeringPlaces.h"
#include "Instrument/Markers.h"
#include "Instrument/RuntimeInterface.h"
#include "llvm/ADT/SCCIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/CallGraph.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Support/Regex.h"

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

/// Whether \p I calls a library, which may not listen, and may take long.
static bool callsDeafCode(const Instruction &I) {
  const auto *Call = dyn_cast<CallBase>(&I);
  const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  return Callee && Callee->isDeclaration() && !Callee->isIntrinsic() &&
         !Call->willReturn();
}

/// The last such call that comes in every round, or null.
static CallBase *findSteadyCall(const Loop &Rounds, const LoopInfo &Loops,
                                const DominatorTree &Dominators) {
  SmallVector<BasicBlock *> Latches;
  Rounds.getLoopLatches(Latches);
  BasicBlock *Steady = Latches.front();
  for (BasicBlock *Latch : Latches)
    Steady = Dominators.findNearestCommonDominator(Steady, Latch);
  for (; Rounds.contains(Steady);
       Steady = Dominators[Steady]->getIDom()->getBlock())
    if (Loops.getLoopFor(Steady) == &Rounds)
      for (Instruction &I : reverse(*Steady))
        if (callsDeafCode(I))
          return cast<CallBase>(&I);
  return nullptr;
}

/// A load of what another thread may set, from which \p Result follows in a few
/// steps, or null.
static LoadInst *findFlag(Value *Result, unsigned Steps = 4) {
  if (auto *Load = dyn_cast<LoadInst>(Result))
    return Load->isUnordered() ? nullptr : Load;
  if (auto *Step = dyn_cast<Instruction>(Result);
      Step && Steps && !isa<CallBase, PHINode>(Step))
    for (Value *Operand : Step->operands())
      if (LoadInst *Flag = findFlag(Operand, Steps - 1))
        return Flag;
  return nullptr;
}

static bool isDeadEnd(Loop::Edge Exit) {
  return Exit.second->isEHPad() ||
         isa<UnreachableInst>(Exit.second->getTerminator());
}

static void addCalledInLoops(const Function &Caller,
                             DenseSet<const Function *> &Callees) {
  for (auto Blocks = scc_begin(&Caller); !Blocks.isAtEnd(); ++Blocks)
    if (Blocks.hasCycle())
      for (const BasicBlock *Block : *Blocks)
        for (const Instruction &I : *Block)
          if (const auto *Call = dyn_cast<CallBase>(&I))
            Callees.insert(Call->getCalledFunction());
}

DenseSet<const Function *> findRepeatedCallees(Module &M) {
  DenseSet<const Function *> Repeated;
  for (const Function &Caller : M)
    if (!Caller.isDeclaration())
      addCalledInLoops(Caller, Repeated);
  CallGraph Calls(M);
  for (auto Callers = scc_begin(&Calls); !Callers.isAtEnd(); ++Callers)
    if (Callers.hasCycle())
      for (const CallGraphNode *Recursive : *Callers)
        Repeated.insert(Recursive->getFunction());
  return Repeated;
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
  for (Instruction &I : instructions(F)) {
    if (auto *Call = dyn_cast<CallBase>(&I); Call && waitsOrEnds(*Call)) {
      Add(Call->getIterator());
      AddAfter(*Call);
    }
  }
  DominatorTree Dominators(F);
  LoopInfo Loops(Dominators);
  // Unoptimised code is slow anyway, and reads its flags through copies.
  bool ListensInAll = F.hasOptNone() || isControlled(*F.getParent());
  for (const Loop *Each : Loops.getLoopsInPreorder()) {
    SmallVector<Loop::Edge> Exits;
    Each->getExitEdges(Exits);
    if (ListensInAll || all_of(Exits, isDeadEnd)) {
      Add(Each->getHeader()->getFirstInsertionPt());
      continue;
    }
    if (CallBase *Call = findSteadyCall(*Each, Loops, Dominators))
      AddAfter(*Call);
    for (Loop::Edge Exit : Exits)
      if (LoadInst *Flag = findFlag(Exit.first->getTerminator());
          Flag && Each->contains(Flag))
        Add(Flag->getIterator());
  }
  return Places.takeVector();
}

} // namespace xpgo
