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
// - in loops that have no end of their own, or that watch a flag.
//
//===----------------------------------------------------------------------===//

#include "Instrument/LingeringPlaces.h"
#include "Instrument/Markers.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace xpgo {

static bool waitsOrEnds(const CallBase &Call) {
  static constexpr StringLiteral Parts[] = {
      "wait", "sleep", "poll", "select", "join", "yield", "suspend", "pause"};
  static constexpr StringLiteral Starts[] = {"accept",  "recv",  "read",
                                             "syscall", "exec",  "fexec",
                                             "_exit",   "_Exit", "quick_exit"};
  const Function *Callee = Call.getCalledFunction();
  if (!Callee || !Callee->isDeclaration() || Callee->isIntrinsic())
    return false;
  StringRef Name = Callee->getName();
  return any_of(Parts, [&](StringRef Part) { return Name.contains(Part); }) ||
         any_of(Starts,
                [&](StringRef Start) { return Name.starts_with(Start); });
}

/// A check after such a call would be of no use, and would spoil a tail call.
static bool endsFunction(const CallBase &Call) {
  const Instruction *Next = Call.getNextNode();
  if (const auto *Jump = dyn_cast<BranchInst>(Next);
      Jump && Jump->isUnconditional())
    Next = &*Jump->getSuccessor(0)->getFirstNonPHIIt();
  return isa<ReturnInst, UnreachableInst>(Next);
}

/// Whether \p Result follows in a few steps from what another thread may set.
static bool readsFlag(const Value *Result, unsigned Steps = 4) {
  if (const auto *Load = dyn_cast<LoadInst>(Result))
    return !Load->isUnordered();
  const auto *Step = dyn_cast<Instruction>(Result);
  return Step && Steps && !isa<CallBase, PHINode>(Step) &&
         any_of(Step->operands(), [&](const Value *Operand) {
           return readsFlag(Operand, Steps - 1);
         });
}

static bool mayRunForEver(const Loop &Candidate) {
  SmallVector<Loop::Edge> Exits;
  Candidate.getExitEdges(Exits);
  auto IsDeadEnd = [](Loop::Edge Exit) {
    return Exit.second->isEHPad() ||
           isa<UnreachableInst>(Exit.second->getTerminator());
  };
  return all_of(Exits, IsDeadEnd) || any_of(Exits, [](Loop::Edge Exit) {
           return readsFlag(Exit.first->getTerminator());
         });
}

SmallVector<Instruction *> findLingeringPlaces(Function &F) {
  SetVector<Instruction *, SmallVector<Instruction *>> Places;
  auto Add = [&](BasicBlock::iterator Place) {
    while (isMarker(*Place))
      ++Place;
    Places.insert(&*Place);
  };
  for (Instruction &I : instructions(F)) {
    auto *Call = dyn_cast<CallBase>(&I);
    if (!Call || !waitsOrEnds(*Call))
      continue;
    Add(Call->getIterator());
    if (auto *Invoke = dyn_cast<InvokeInst>(Call))
      Add(Invoke->getNormalDest()->getFirstInsertionPt());
    else if (!endsFunction(*Call))
      Add(std::next(Call->getIterator()));
  }
  DominatorTree Dominators(F);
  LoopInfo Loops(Dominators);
  for (const Loop *Each : Loops.getLoopsInPreorder())
    if (mayRunForEver(*Each))
      Add(Each->getHeader()->getFirstInsertionPt());
  return Places.takeVector();
}

} // namespace xpgo
