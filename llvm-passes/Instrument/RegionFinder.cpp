//===- RegionFinder.cpp - Find the code that a coverage region stands for -===//
//
// The mapping gives a region's place in the source and a formula for its count,
// such as `#0 - #1` for an else. The IR has only the counters.
//
// One side of each condition has a counter, at the top of a block. So the
// branch is the one that leads there, and the other side is its other edge.
//
// Any other region is found by its formula (FormulaMatcher.cpp). That fails
// after `if (C) die();` when the mapping overlooks that the call never returns,
// as it does with [[noreturn]]. The formula is then too high, so try again:
// 1. on a flow that avoids such calls;
// 2. without the excess that a nearby branch shows, which finds their arms too.
//
//===----------------------------------------------------------------------===//

#include "Instrument/RegionFinder.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace llvm::coverage;

namespace xpgo {

/// A bound on each search near one condition, which keeps the total linear.
constexpr size_t MaxBlocksInCondition = 256;

static size_t countMisfits(const FormulaMatcher &Paths,
                           const CoverageRecord &Record) {
  return count_if(Record.Regions, [&](const CounterMappingRegion &Region) {
    FormulaMatcher::Evaluation Wanted = Paths.evaluate(Region.Count);
    return !Region.isBranch() && Region.Count.isExpression() && Wanted.Flow &&
           !Paths.match(Wanted);
  });
}

/// The compiler and glibc declare theirs in the way that the mapping knows.
static bool isNeverOverlooked(StringRef Callee, const Triple &Target) {
  if (Callee.starts_with("llvm.") || Callee.starts_with("__cxa_"))
    return true;
  return Target.isOSGlibc() &&
         (Callee.ends_with("longjmp") ||
          is_contained({"__assert_fail", "abort", "err", "errx", "exit",
                        "_exit", "_Exit", "pthread_exit", "quick_exit"},
                       Callee));
}

RegionFinder::RegionFinder(Function &F, ArrayRef<CallInst *> Increments,
                           const CoverageRecord &Record)
    : Dominators(F), AllPaths(F, Increments, Record.Expressions, {}) {
  // The IR does not tell which callees were overlooked, so see which set fits
  // best. The last bit stands for all the remaining callees.
  constexpr size_t MaxBits = 4;
  CalleeSet Fatal = findFatalCallees(F);
  Fatal.remove_if([&](const Value *Callee) {
    return isNeverOverlooked(Callee->getName(),
                             F.getParent()->getTargetTriple());
  });
  unsigned NumSets = 1U << std::min(Fatal.size(), MaxBits);
  size_t Fewest = countMisfits(AllPaths, Record);
  for (unsigned Set = 1; Set < NumSets && Fewest; ++Set) {
    CalleeSet Avoided;
    for (auto [Number, Callee] : enumerate(Fatal))
      if (Set >> std::min(Number, MaxBits - 1) & 1)
        Avoided.insert(Callee);
    FormulaMatcher Paths(F, Increments, Record.Expressions, Avoided);
    if (size_t Misfits = countMisfits(Paths, Record); Misfits < Fewest) {
      Fewest = Misfits;
      SurvivingPaths = std::move(Paths);
    }
  }
}

SwitchInst *RegionFinder::findSwitch(Counter Cases) const {
  CallInst *Case = AllPaths.evaluate(Cases).Last;
  BasicBlock *Test = Case && !Case->getPrevNode()
                         ? Case->getParent()->getUniquePredecessor()
                         : nullptr;
  if (!Test)
    return nullptr;
  // A wide case range is tested after the switch, by subtracting its start.
  if (Test->front().getOpcode() == Instruction::Sub)
    if (auto *Tested = dyn_cast<Instruction>(Test->front().getOperand(0)))
      for (User *Reader : Tested->users())
        if (auto *Switch = dyn_cast<SwitchInst>(Reader))
          return Switch;
  return dyn_cast<SwitchInst>(Test->getTerminator());
}

/// The edges by which a condition misses \p Taken. There are several if the
/// condition is a `?:`.
std::optional<CountingPoints>
RegionFinder::findWaysPast(BasicBlock *Taken) const {
  BasicBlock *Start = Dominators[Taken]->getIDom()->getBlock();
  SmallSetVector<BasicBlock *, 4> Towards;
  Towards.insert_range(predecessors(Taken));
  for (size_t Next = 0; Next < Towards.size(); ++Next) {
    if (Towards[Next] == Taken || Next == MaxBlocksInCondition)
      return std::nullopt;
    if (Towards[Next] != Start)
      Towards.insert_range(predecessors(Towards[Next]));
  }

  CountingPoints Ways;
  for (BasicBlock *Block : Towards) {
    auto *Branch = dyn_cast<BranchInst>(Block->getTerminator());
    if (!Branch || !Branch->isConditional())
      continue;
    for (bool When : {true, false})
      if (BasicBlock *Dest = Branch->getSuccessor(When ? 0 : 1);
          Dest != Taken && (Dest == Start || !Towards.contains(Dest)))
        Ways.push_back({Branch, Branch->getCondition(), When});
  }
  return Ways.empty() ? std::nullopt : std::optional(Ways);
}

/// The mapping gives it a count if it overlooks a call that never returns.
bool RegionFinder::isInDeadCondition(const Instruction &Increment) const {
  return !Dominators.isReachableFromEntry(Increment.getParent()) &&
         any_of(predecessors(Increment.getParent()),
                [](const BasicBlock *Test) { return succ_size(Test) == 2; });
}

std::optional<CountingPoints> RegionFinder::findOtherSide(Counter Counted,
                                                          Counter Other) {
  auto [Flow, Increment] = AllPaths.evaluate(Counted);
  uint64_t OtherFlow = AllPaths.evaluate(Other).Flow;
  if (Increment && isInDeadCondition(*Increment))
    return CountingPoints();
  // Clang emits no branch for a condition that it knows.
  if (!Flow || !OtherFlow)
    return findRegion(Other);
  if (Value *Condition = selectConditionOf(*Increment))
    return CountingPoints{{Increment, Condition, false}};

  // The counter must start a block that a branch leads to, and no other.
  BasicBlock *Taken = Increment->getParent();
  if (Increment->getPrevNode() || Flow != AllPaths.flowOf(Taken) ||
      pred_empty(Taken) || !Dominators.isReachableFromEntry(Taken))
    return findRegion(Other);
  BasicBlock *Start = Dominators[Taken]->getIDom()->getBlock();
  Excess[Start] = Flow + OtherFlow - AllPaths.flowOf(Start);
  return findWaysPast(Taken);
}

std::optional<CountingPoint>
RegionFinder::matchDespiteExcess(Counter Count) const {
  auto [Flow, Last] = AllPaths.evaluate(Count);
  const DomTreeNode *Node = Last ? Dominators[Last->getParent()] : nullptr;
  for (size_t Steps = 0; Node && Steps < MaxBlocksInCondition; ++Steps) {
    if (uint64_t Surplus = Excess.lookup(Node->getBlock()))
      if (auto Point = AllPaths.match({Flow - Surplus, Last}))
        return Point;
    Node = Node->getIDom();
  }
  return std::nullopt;
}

std::optional<CountingPoints> RegionFinder::findRegion(Counter Count) const {
  FormulaMatcher::Evaluation Wanted = AllPaths.evaluate(Count);
  if (!Wanted.Flow)
    return CountingPoints();
  if (auto Point = AllPaths.match(Wanted))
    return CountingPoints{*Point};
  if (SurvivingPaths) {
    Wanted = SurvivingPaths->evaluate(Count);
    if (auto Point = SurvivingPaths->match(Wanted))
      return CountingPoints{*Point};
  }
  if (auto Point = matchDespiteExcess(Count))
    return CountingPoints{*Point};
  // What is left with no surviving flow follows such a call, and never runs.
  return Wanted.Flow ? std::nullopt : std::optional(CountingPoints());
}

} // namespace xpgo
