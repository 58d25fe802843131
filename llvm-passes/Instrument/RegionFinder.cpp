//===- RegionFinder.cpp - Find the code that a coverage region stands for -===//
//
// The mapping gives a region's place in the source and a formula for its count,
// such as `#0 - #1` for an else. The IR has only the counters.
//
// One side of each condition has a counter, at the top of a block. So the
// branch is the one that leads there, and the other side is its other edge.
//
// Any other region is found by its count:
// 1. Make up a count for each block (SyntheticFlow.cpp).
// 2. Evaluate the formula on them, and look for blocks with that count.
// 3. Take the first that does not precede the formula's counters, since Clang
//    lays blocks out in source order. A loop's condition has none such, and
//    takes the first of all.
//
// The cost is O(N log N) in blocks, regions and expressions.
//
//===----------------------------------------------------------------------===//

#include "Instrument/RegionFinder.h"
#include "Instrument/Markers.h"
#include "Instrument/SyntheticFlow.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/CFG.h"

using namespace llvm;
using namespace llvm::coverage;

namespace xpgo {

/// Clang makes a cheap `C ? A : B` a select, and adds C to the counter of A.
static Value *selectConditionOf(const CallInst &Increment) {
  if (Increment.getIntrinsicID() != Intrinsic::instrprof_increment_step)
    return nullptr;
  auto *Step = dyn_cast<ZExtInst>(Increment.getArgOperand(operand::Step));
  return Step ? Step->getOperand(0) : nullptr;
}

RegionFinder::RegionFinder(Function &F, ArrayRef<CallInst *> Increments,
                           ArrayRef<CounterExpression> Expressions)
    : Dominators(F) {
  // NOLINTNEXTLINE(bugprone-random-generator-seed): builds must be repeatable.
  std::mt19937_64 Random;
  BlockFlows = makeSyntheticFlow(F, Random);
  for (auto [Position, Block] : enumerate(F)) {
    Positions[&Block] = Position;
    if (!Block.isEHPad())
      PointsByFlow[BlockFlows[Position]].push_back(
          {&*Block.getFirstNonPHIOrDbgOrAlloca()});
  }

  for (CallInst *Increment : Increments) {
    uint64_t Flow = BlockFlows[positionOf(Increment)];
    if (Value *Condition = selectConditionOf(*Increment); Condition && Flow) {
      uint64_t Otherwise = Random();
      PointsByFlow[Otherwise].push_back({Increment, Condition, false});
      Flow -= Otherwise;
    }
    unsigned Index = constantOperand(*Increment, operand::Index);
    Evaluation &Sum = Counters[Index];
    Sum.Flow += Flow;
    if (std::exchange(Sum.Last, Increment))
      RepeatedCounters.insert(Index);
  }
  evaluateExpressions(Expressions);
}

uint32_t RegionFinder::positionOf(const Instruction *I) const {
  return I ? Positions.at(I->getParent()) : 0;
}

/// Without recursion: an expression can be as deep as its function is long.
void RegionFinder::evaluateExpressions(
    ArrayRef<CounterExpression> Expressions) {
  Evaluated.resize(Expressions.size());
  auto Pending = to_vector(seq<unsigned>(Expressions.size()));
  while (!Pending.empty()) {
    unsigned Index = Pending.back();
    const CounterExpression &Expression = Expressions[Index];
    for (Counter Operand : {Expression.LHS, Expression.RHS})
      if (Operand.isExpression() && !Evaluated[Operand.getExpressionID()])
        Pending.push_back(Operand.getExpressionID());
    if (Pending.back() != Index)
      continue;
    Pending.pop_back();
    Evaluation Left = evaluate(Expression.LHS);
    Evaluation Right = evaluate(Expression.RHS);
    Evaluated[Index] = {
        Expression.Kind == CounterExpression::Add ? Left.Flow + Right.Flow
                                                  : Left.Flow - Right.Flow,
        positionOf(Left.Last) < positionOf(Right.Last) ? Right.Last
                                                       : Left.Last};
  }
}

RegionFinder::Evaluation RegionFinder::evaluate(Counter Count) const {
  if (Count.isExpression())
    return *Evaluated[Count.getExpressionID()];
  return Count.isZero() ? Evaluation() : Counters.lookup(Count.getCounterID());
}

SwitchInst *RegionFinder::findSwitch(Counter Cases) const {
  CallInst *Case = evaluate(Cases).Last;
  BasicBlock *Test = Case && !Case->getPrevNode()
                         ? Case->getParent()->getUniquePredecessor()
                         : nullptr;
  if (!Test)
    return nullptr;
  // A wide case range is tested after the switch, by subtracting its start.
  if (Test->front().getOpcode() == Instruction::Sub)
    if (auto *Tested = dyn_cast<Instruction>(Test->front().getOperand(0)))
      Test = Tested->getParent();
  return dyn_cast<SwitchInst>(Test->getTerminator());
}

/// The edges by which a condition misses \p Taken. There are several if the
/// condition is a `?:`.
std::optional<CountingPoints>
RegionFinder::findWaysPast(BasicBlock *Taken) const {
  constexpr size_t MaxBlocks = 256;
  BasicBlock *Start = Dominators[Taken]->getIDom()->getBlock();
  SmallSetVector<BasicBlock *, 4> Towards;
  Towards.insert_range(predecessors(Taken));
  for (size_t Next = 0; Next < Towards.size(); ++Next) {
    if (Towards[Next] == Taken || Next == MaxBlocks)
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

std::optional<CountingPoints> RegionFinder::findOtherSide(Counter Counted,
                                                          Counter Other) {
  auto [Flow, Increment] = evaluate(Counted);
  uint64_t OtherFlow = evaluate(Other).Flow;
  // Clang emits no branch for a condition that it knows.
  if (!Flow || !OtherFlow || RepeatedCounters.contains(Counted.getCounterID()))
    return findRegion(Other);
  if (Value *Condition = selectConditionOf(*Increment))
    return CountingPoints{{Increment, Condition, false}};

  BasicBlock *Taken = Increment->getParent();
  if (Increment->getPrevNode() || pred_empty(Taken) ||
      !Dominators.isReachableFromEntry(Taken))
    return findRegion(Other);
  BasicBlock *Start = Dominators[Taken]->getIDom()->getBlock();
  Excess[Increment] = Flow + OtherFlow - BlockFlows[Positions.at(Start)];
  return findWaysPast(Taken);
}

std::optional<CountingPoints> RegionFinder::findRegion(Counter Count) const {
  auto [Flow, Last] = evaluate(Count);
  if (!Flow)
    return CountingPoints();
  auto Found = PointsByFlow.find(Flow);
  // The mapping misses some ways out, such as a destructor that never returns.
  if (Found == PointsByFlow.end())
    Found = PointsByFlow.find(Flow - Excess.lookup(Last));
  if (Found == PointsByFlow.end() || !Found->first)
    return std::nullopt;

  const CountingPoints &Points = Found->second;
  uint32_t Earliest = positionOf(Last);
  const auto *First = partition_point(Points, [&](const CountingPoint &Point) {
    return positionOf(Point.Before) < Earliest;
  });
  return CountingPoints{First == Points.end() ? Points.front() : *First};
}

} // namespace xpgo
