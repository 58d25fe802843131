//===- FormulaMatcher.cpp - Find blocks by the formula for their count ----===//
//
// In `if (A) return; B;` the mapping says that B runs `#0 - #1` times, but not
// which block B is.
//
// 1. Make up a count for each block (SyntheticFlow.cpp).
// 2. Evaluate the formula on them, and look for blocks with that count.
// 3. Take the first that does not precede the formula's counters, since Clang
//    lays blocks out in source order. A loop's condition has none such, and
//    takes the first of all.
//
// The cost is O(N log N) in blocks and expressions.
//
//===----------------------------------------------------------------------===//

#include "Instrument/FormulaMatcher.h"
#include "Instrument/Markers.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace llvm::coverage;

namespace xpgo {

static Value *stepOf(const CallInst &Increment) {
  return cast<InstrProfIncrementInst>(Increment).getStep();
}

Value *selectConditionOf(const CallInst &Increment) {
  auto *Step = dyn_cast<ZExtInst>(stepOf(Increment));
  return Step ? Step->getOperand(0) : nullptr;
}

FormulaMatcher::FormulaMatcher(Function &F, ArrayRef<CallInst *> Increments,
                               ArrayRef<CounterExpression> Expressions,
                               const CalleeSet &Avoided) {
  // NOLINTNEXTLINE(bugprone-random-generator-seed): builds must be repeatable.
  std::mt19937_64 Random;
  BlockFlows = makeSyntheticFlow(F, Avoided, Random);
  for (auto [Position, Block] : enumerate(F)) {
    Positions[&Block] = Position;
    if (!Block.isEHPad())
      PointsByFlow[BlockFlows[Position]].push_back(
          {&*Block.getFirstNonPHIOrDbgOrAlloca()});
  }

  for (CallInst *Increment : Increments) {
    BasicBlock *Block = Increment->getParent();
    // As in `do ... while (0)`, whose counter is never reached.
    if (pred_empty(Block) && !Block->isEntryBlock())
      continue;
    // A coroutine counts its entry again in the handler that Clang adds.
    if (!constantOperand(*Increment, operand::Index) && Counters.contains(0))
      continue;
    uint64_t Flow = flowOf(Block);
    // Under MC/DC, even a constant condition becomes a select.
    if (auto *Step = dyn_cast<ConstantInt>(stepOf(*Increment)))
      Flow *= Step->getZExtValue();
    if (Value *Condition = selectConditionOf(*Increment); Condition && Flow) {
      uint64_t Otherwise = Random();
      PointsByFlow[Otherwise].push_back({Increment, Condition, false});
      Flow -= Otherwise;
    }
    Evaluation &Sum = Counters[constantOperand(*Increment, operand::Index)];
    Sum = {Sum.Flow + Flow, Increment};
  }
  evaluateExpressions(Expressions);
}

uint64_t FormulaMatcher::flowOf(const BasicBlock *Block) const {
  return BlockFlows[Positions.at(Block)];
}

uint32_t FormulaMatcher::positionOf(const Instruction *I) const {
  return I ? Positions.at(I->getParent()) : 0;
}

/// Without recursion: an expression can be as deep as its function is long.
void FormulaMatcher::evaluateExpressions(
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

FormulaMatcher::Evaluation FormulaMatcher::evaluate(Counter Formula) const {
  if (Formula.isExpression())
    return *Evaluated[Formula.getExpressionID()];
  return Formula.isZero() ? Evaluation()
                          : Counters.lookup(Formula.getCounterID());
}

std::optional<CountingPoint> FormulaMatcher::match(Evaluation Wanted) const {
  auto Found = PointsByFlow.find(Wanted.Flow);
  if (!Wanted.Flow || Found == PointsByFlow.end())
    return std::nullopt;
  ArrayRef<CountingPoint> Points = Found->second;
  const auto *First = partition_point(Points, [&](const CountingPoint &Point) {
    return positionOf(Point.Before) < positionOf(Wanted.Last);
  });
  if (First != Points.end())
    return *First;
  // Only the head of a loop comes before its formula's counters.
  if (Points.front().Before->getParent()->hasNPredecessorsOrMore(2))
    return Points.front();
  return std::nullopt;
}

} // namespace xpgo
