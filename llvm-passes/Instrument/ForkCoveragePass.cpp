//===- ForkCoveragePass.cpp - Keep source coverage true after a fork ------===//
//
// In `if (fork() < 0) A; else B;` Clang counts the entry and A, and llvm-cov
// subtracts to get B. But the function is entered once and B runs twice. With
// other conditions the difference is zero for code that ran, or negative.
//
// 1. Find the functions that fork.
// 2. Append a counter for the uncounted side of each condition, and one for
//    each formula that other regions use.
// 3. Find where to increment each. If there is no such place, keep the formula.
// 4. Make the mapping name the new counters.
//
// Clang's counters and hash stay, so -fprofile-instr-use reads the profile. The
// new counters are numbered from the mapping alone, so copies of an inline
// function agree on them even if they are built at different -O levels.
//
//===----------------------------------------------------------------------===//

#include "Instrument/ForkCoveragePass.h"
#include "Instrument/CoverageRecord.h"
#include "Instrument/ForkingFunctions.h"
#include "Instrument/Markers.h"
#include "Instrument/RegionFinder.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace llvm::coverage;

namespace xpgo {
namespace {

class RegionCounters {
public:
  RegionCounters(Function &F, ArrayRef<CallInst *> Increments,
                 CoverageRecord &Record)
      : Increments(Increments), Record(Record), Finder(F, Increments, Record),
        Shape(RecordShape::of(F, recordOf(*Increments.front()))) {
    Shape.NumCounters = constantOperand(*Increments.front(), operand::Size);
  }

  void add() {
    for (CounterMappingRegion &Region : Record.Regions)
      if (hasTwoSides(Region))
        countCondition(Region);
    for (CounterMappingRegion &Region : Record.Regions) {
      if (hasTwoSides(Region))
        continue;
      countFormula(Region.Count);
      countFormula(Region.FalseCount);
    }
    insertMarkers();
  }

private:
  /// A constant condition has a zero for the side that cannot be taken.
  static bool hasTwoSides(const CounterMappingRegion &Region) {
    return Region.isBranch() && !Region.Count.isZero() &&
           !Region.FalseCount.isZero();
  }

  Counter countAt(uint32_t Index, const CountingPoints &Points) {
    for (const CountingPoint &Point : Points)
      Planned.emplace_back(Index, Point);
    return Counter::getCounter(Index);
  }

  void countCondition(CounterMappingRegion &Region) {
    uint32_t Index = Shape.NumCounters++;
    Counter *Counted = &Region.Count;
    Counter *Other = &Region.FalseCount;
    // Clang counts the false side of an operand of ||.
    if (Counted->isExpression() && !Other->isExpression())
      std::swap(Counted, Other);

    if (SwitchInst *Switch = Finder.findSwitch(*Counted)) {
      // This may subtract, as nothing forks between a switch and its cases.
      auto [Total, IsNew] = SwitchTotals.try_emplace(Switch);
      if (IsNew)
        Total->second = countAt(Index, {{Switch}});
      *Other = Counter::getExpression(Record.Expressions.size());
      Record.Expressions.emplace_back(CounterExpression::Subtract,
                                      Total->second, *Counted);
    } else if (auto Points = Counted->isExpression()
                                 ? Finder.findRegion(*Other)
                                 : Finder.findOtherSide(*Counted, *Other)) {
      *Other = countAt(Index, *Points);
    }
  }

  void countFormula(Counter &Count) {
    if (!Count.isExpression())
      return;
    auto [Row, IsNew] = Formulas.try_emplace(Count.getExpressionID(), Count);
    if (IsNew) {
      uint32_t Index = Shape.NumCounters++;
      if (std::optional<CountingPoints> Points = Finder.findRegion(Count))
        Row->second = countAt(Index, *Points);
    }
    Count = Row->second;
  }

  void insertMarkers() {
    MarkerBuilder Markers(nameVariableOf(*Increments.front()), Shape);
    for (auto [Index, Point] : Planned) {
      Value *Step = Point.Condition;
      if (Step && !Point.When)
        Step = IRBuilder<>(Point.Before).CreateNot(Step);
      Markers.count(Point.Before, Index, Step);
    }
    for (CallInst *Increment : Increments)
      Increment->setArgOperand(
          operand::Size, IRBuilder<>(Increment).getInt32(Shape.NumCounters));
  }

  ArrayRef<CallInst *> Increments;
  CoverageRecord &Record;
  RegionFinder Finder;
  RecordShape Shape;
  DenseMap<SwitchInst *, Counter> SwitchTotals;
  DenseMap<unsigned, Counter> Formulas; ///< What replaces each expression.
  std::vector<std::pair<uint32_t, CountingPoint>> Planned;
};

/// Empty unless \p F holds all of one record's markers and no others, as it
/// does until something is inlined.
SmallVector<CallInst *> findOwnIncrements(Function &F) {
  SmallVector<CallInst *> Markers = findMarkers(F);
  if (Markers.empty())
    return {};
  GlobalVariable *Name = nameVariableOf(*Markers.front());
  if (any_of(
          Markers,
          [&](CallInst *Marker) { return nameVariableOf(*Marker) != Name; }) ||
      any_of(Name->users(), [&](User *Reference) {
        auto *Marker = dyn_cast<CallInst>(Reference);
        return Marker && Marker->getFunction() != &F;
      }))
    return {};
  erase_if(Markers, [](CallInst *Marker) {
    return !isa<InstrProfIncrementInst>(Marker);
  });
  return Markers;
}

} // namespace

PreservedAnalyses ForkCoveragePass::run(Module &M, ModuleAnalysisManager &) {
  if (!M.getNamedGlobal(getCoverageMappingVarName()))
    return PreservedAnalyses::all();
  PreservedAnalyses Preserved = PreservedAnalyses::all();
  for (Function *F : findForkingFunctions(M)) {
    SmallVector<CallInst *> Increments = findOwnIncrements(*F);
    if (Increments.empty())
      continue;
    std::optional<CoverageRecord> Record =
        CoverageRecord::read(M, recordOf(*Increments.front()).first);
    if (!Record)
      continue;
    RegionCounters(*F, Increments, *Record).add();
    Record->write();
    Preserved = PreservedAnalyses::none();
  }
  return Preserved;
}

} // namespace xpgo
