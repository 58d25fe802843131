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
// - where a loop reads the flag that ends it, or at its top if nothing does;
// - in every loop of a file that itself calls for a reset or a new name.
//
//===----------------------------------------------------------------------===//

#include "Instrument/LingeringPlaces.h"
#include "Instrument/Markers.h"
#include "Instrument/RuntimeInterface.h"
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
  // Unoptimised code is slow anyway, and reads its flags through copies.
  bool ListensInAll = F.hasOptNone() || isControlled(*F.getParent());
  for (const Loop *Each : Loops.getLoopsInPreorder()) {
    SmallVector<Loop::Edge> Exits;
    Each->getExitEdges(Exits);
    if (ListensInAll || all_of(Exits, isDeadEnd)) {
      Add(Each->getHeader()->getFirstInsertionPt());
      continue;
    }
    for (Loop::Edge Exit : Exits)
      if (LoadInst *Flag = findFlag(Exit.first->getTerminator());
          Flag && Each->contains(Flag))
        Add(Flag->getIterator());
  }
  return Places.takeVector();
}

} // namespace xpgo
