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
// - after a call that a loop makes in every round;
// - where a loop reads the flag that ends it, or at its top if nothing does;
// - in every loop at -O0, or of a file that calls for a reset or a new name.
//
//===----------------------------------------------------------------------===//

#include "Instrument/LingeringPlaces.h"
#include "Instrument/Markers.h"
#include "Instrument/RuntimeInterface.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace xpgo {

static bool waitsOrEnds(const CallBase &Call) {
  static const Regex Names(
      "wait|sleep|poll|select|join|yield|suspend|pause|scanf|_exit$|"
      "^(_Exit|accept4?|f?exec[lv]p?e?|f?readv?|fgets|get(char|delim|line)|"
      "msgrcv|recv(from|m?msg)?|syscall)$");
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

/// Whether \p I calls what may not listen: a static function, or a library's
/// that is not known to be short.
static bool callsDeafCode(const Instruction &I) {
  const auto *Call = dyn_cast<CallBase>(&I);
  const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  if (!Callee || Callee->isIntrinsic())
    return false;
  return Callee->isDeclaration() ? !Call->willReturn()
                                 : Callee->hasLocalLinkage();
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
