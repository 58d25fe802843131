//===- MappingRewriter.cpp - Apply a plan to a coverage mapping -----------===//
//
// Clang's regions keep their places, so a report looks like stock's. In
//
//   if (C) f(); else { g(); h(); }
//
// 1. Each region takes the count of the span at its start. So the `else` stops
//    being the entry minus the `then`. Each branch takes its two sides.
// 2. A span that lies in a region with another count gets its own: `h();`.
//    So does the space before it, since llvm-cov gives a line the largest count
//    among the regions that start on it and the one that reaches into it.
// 3. The counts that regions use are numbered as counters, in order of use.
//
//===----------------------------------------------------------------------===//

#include "Coverage/MappingRewriter.h"
#include <map>

using namespace llvm;
using namespace llvm::coverage;

namespace xpgo {
namespace {

using Region = CounterMappingRegion;

bool startsEarlier(const Extent &A, const Extent &B) {
  return A.Start < B.Start;
}

bool isBefore(ArrayRef<Extent> A, ArrayRef<Extent> B) {
  return std::lexicographical_compare(A.begin(), A.end(), B.begin(), B.end(),
                                      startsEarlier);
}

size_t commonDepth(ArrayRef<Extent> A, ArrayRef<Extent> B) {
  size_t Depth = 0;
  while (Depth < std::min(A.size(), B.size()) &&
         A[Depth].Start == B[Depth].Start)
    ++Depth;
  return Depth;
}

/// What tells one of Clang's formulas from another.
class StockFormulas {
public:
  struct Summary {
    Signature Newest = 0;
    bool Subtracts = false;
  };

  explicit StockFormulas(ArrayRef<CounterExpression> Expressions)
      : Expressions(Expressions), Known(Expressions.size()) {}

  Summary of(Counter Formula) {
    if (!Formula.isExpression())
      return {Formula.isZero() ? 0 : signatureOf(Formula.getCounterID())};
    std::optional<Summary> &Result = Known[Formula.getExpressionID()];
    if (!Result) {
      const CounterExpression &Node = Expressions[Formula.getExpressionID()];
      bool IsDifference = Node.Kind == CounterExpression::Subtract;
      Summary Left = of(Node.LHS);
      Summary Right = of(Node.RHS);
      if (std::abs(Right.Newest) > std::abs(Left.Newest))
        Left.Newest = IsDifference ? -Right.Newest : Right.Newest;
      Result = {Left.Newest, IsDifference || Left.Subtracts || Right.Subtracts};
    }
    return *Result;
  }

private:
  ArrayRef<CounterExpression> Expressions;
  std::vector<std::optional<Summary>> Known;
};

class Rewriter {
public:
  Rewriter(const CountPlan &Plan, function_ref<bool(CountID)> IsEmitted,
           ArrayRef<CounterExpression> StockExpressions,
           std::vector<Region> &Regions)
      : Plan(Plan), IsEmitted(IsEmitted), Formulas(StockExpressions),
        Regions(Regions), Lowered(Plan.Counts.size()) {
    for (const Span &Each : Plan.Spans)
      Spans.push_back(&Each);
    stable_sort(Spans, [](const Span *A, const Span *B) {
      return isBefore(A->First, B->First);
    });
    for (const Branch &Each : Plan.Branches)
      Branches[{Each.Side, signatureOf(Each.StockCounter)}] = &Each;
  }

  void run() {
    findFiles();
    for (Region &Each : Regions)
      if (isBranch(Each))
        recountBranch(Each);
      else if (isCode(Each) && !Each.Count.isZero())
        recountCode(Each);
    addMissingRegions();
  }

  std::vector<CounterExpression> Sums;
  std::vector<CountID> NewCounters;

private:
  /// Each expansion of a macro is a file of its own in the mapping.
  struct File {
    std::optional<SourcePath> Path;
    DenseMap<Position, const Region *> Expansions; ///< By start.
    /// Where Clang puts a system macro's regions. llvm-cov shows the count of
    /// the region around them there.
    DenseSet<Position> EmptyRegions;
    std::vector<const Region *> Code; ///< By start, outer ones first.
    const Branch *Test = nullptr;     ///< Any that is in it.
  };

  static bool isBranch(const Region &R) {
    return R.Kind == Region::BranchRegion || R.Kind == Region::MCDCBranchRegion;
  }
  static bool isCode(const Region &R) {
    return R.Kind == Region::CodeRegion || R.Kind == Region::GapRegion;
  }

  void findFiles() {
    for (const Region &Each : Regions) {
      File &Outer = Files[Each.FileID];
      if (isCode(Each)) {
        Outer.Code.push_back(&Each);
        if (Each.startLoc() == Each.endLoc())
          Outer.EmptyRegions.insert(Each.startLoc());
      } else if (Each.Kind == Region::ExpansionRegion) {
        Outer.Expansions[Each.startLoc()] = &Each;
      } else if (isBranch(Each) && !Outer.Test) {
        Outer.Test = findBranch(Each);
      }
    }
    Files[0].Path.emplace();
    // A file comes before those in it.
    for (auto &[FileID, Each] : Files) {
      stable_sort(Each.Code, [](const Region *A, const Region *B) {
        return std::pair(A->startLoc(), B->endLoc()) <
               std::pair(B->startLoc(), A->endLoc());
      });
      if (!Each.Path)
        Each.Path = pathOfUnlinked(Each);
      if (Each.Path)
        FilesByPath.emplace(*Each.Path, FileID);
      for (auto [Start, Macro] : Each.Expansions)
        Files[Macro->ExpandedFileID].Path = pathOf(FileID, Start);
    }
  }

  /// Clang may leave out the expansions that lead to a macro, if a condition or
  /// a body is all of it. Then its counters tell which use of the macro it is.
  std::optional<SourcePath> pathOfUnlinked(const File &Macro) {
    if (Macro.Code.empty())
      return std::nullopt;
    const Region &Whole = *Macro.Code.front();
    auto PathOf = [&](const Span &S) -> std::optional<SourcePath> {
      const auto *Level = find_if(S.First, [&](const Extent &Each) {
        return Whole.startLoc() <= Each.Start && Each.Start < Whole.endLoc();
      });
      if (Level == S.First.end() || Level == S.First.begin())
        return std::nullopt;
      return SourcePath(S.First.begin(), Level);
    };
    if (Macro.Test)
      if (std::optional<SourcePath> Path = PathOf(Plan.Spans[Macro.Test->Span]))
        return Path;
    for (const Span *Each : Spans)
      if (Each->Formula == Formulas.of(Whole.Count).Newest)
        if (std::optional<SourcePath> Path = PathOf(*Each))
          return Path;
    return std::nullopt;
  }

  std::optional<SourcePath> pathOf(unsigned FileID, Position At) {
    std::optional<SourcePath> Path = Files[FileID].Path;
    if (Path)
      Path->push_back({At, At});
    return Path;
  }

  std::vector<const Span *>::iterator firstSpanFrom(const SourcePath &Path) {
    return partition_point(
        Spans, [&](const Span *S) { return isBefore(S->First, Path); });
  }

  /// Among the spans that start at \p At or in a macro there, the one that fits
  /// \p Formula. If none starts there, the innermost one around it.
  const Span &spanAt(unsigned FileID, Position At, Counter Formula) {
    SourcePath Path = pathOf(FileID, At).value_or(SourcePath());
    auto First = firstSpanFrom(Path);
    auto End = std::partition_point(First, Spans.end(), [&](const Span *S) {
      return commonDepth(S->First, Path) == Path.size();
    });
    Signature Wanted = Formulas.of(Formula).Newest;
    auto Fitting = std::find_if(
        First, End, [&](const Span *S) { return S->Formula == Wanted; });
    if (First != End)
      return Fitting != End ? **Fitting : **First;
    for (const Span *Earlier : reverse(make_range(Spans.begin(), First)))
      if (!isBefore(Earlier->Last, Path))
        return *Earlier;
    return Plan.Spans.front();
  }

  /// A region that starts in a macro goes on after the macro's name. The spans
  /// tell where that is, since a system header's macro leaves no expansion.
  Position trueStartOf(const Region &Code) {
    if (std::optional<SourcePath> Path = pathOf(Code.FileID, Code.startLoc())) {
      size_t Depth = Path->size() - 1;
      auto Later = firstSpanFrom(*Path);
      const SourcePath &Last =
          (Later == Spans.begin() ? *Later : Later[-1])->First;
      if (Last.size() > Depth + 1 && commonDepth(Last, *Path) == Depth &&
          Last[Depth].End == Code.startLoc())
        return Last[Depth].Start;
    }
    return Code.startLoc();
  }

  void recountCode(Region &Code) {
    // A gap has the count of what follows it.
    Position At =
        Code.Kind == Region::GapRegion ? Code.endLoc() : trueStartOf(Code);
    Code.Count = lower(spanAt(Code.FileID, At, Code.Count).Runs);
  }

  const Branch *findBranch(const Region &Stock) {
    bool CountsFalse = Formulas.of(Stock.Count).Subtracts;
    Counter Counted = CountsFalse ? Stock.FalseCount : Stock.Count;
    Branch::CountedSide Side = Branch::WhenFalse;
    if (!CountsFalse)
      Side = Counted.isExpression() ? Branch::AllCases : Branch::WhenTrue;
    return Branches.lookup({Side, Formulas.of(Counted).Newest});
  }

  void recountBranch(Region &Condition) {
    const Branch *Planned = findBranch(Condition);
    // Zero stands for the side that a constant condition cannot take, so no
    // other side may become it.
    bool IsConstant = Condition.Count.isZero() || Condition.FalseCount.isZero();
    for (Counter *Side : {&Condition.Count, &Condition.FalseCount}) {
      if (Side->isZero())
        continue;
      if (Planned)
        *Side =
            lower(Side == &Condition.Count ? Planned->True : Planned->False);
      else if (IsConstant || Side->isExpression())
        *Side =
            lower(spanAt(Condition.FileID, Condition.startLoc(), *Side).Runs);
      if (Side->isZero())
        *Side = sumOf({}, {});
    }
  }

  /// The region that llvm-cov would show from \p From to just past \p To.
  const Region *regionAround(unsigned FileID, Position From, Position To) {
    ArrayRef<const Region *> Code = Files[FileID].Code;
    const auto *Later = partition_point(
        Code, [&](const Region *R) { return R->startLoc() <= From; });
    for (const Region *Earlier : reverse(make_range(Code.begin(), Later)))
      if (To < Earlier->endLoc())
        return Earlier;
    return nullptr;
  }

  /// They go in the innermost file that holds the span's start and the token
  /// before it.
  void addRegionsFor(const Span &S, std::vector<Region> &Added) {
    size_t Depth = commonDepth(S.Previous, S.First);
    if (Depth == S.Previous.size() || Depth == S.First.size())
      return;
    auto Found =
        FilesByPath.find(SourcePath(ArrayRef(S.First).take_front(Depth)));
    if (Found == FilesByPath.end())
      return;
    unsigned FileID = Found->second;
    auto Reaches = [&](const SourcePath &Path) {
      return Path.size() > Depth && commonDepth(Path, S.First) >= Depth &&
             Path[Depth].Start >= S.First[Depth].Start;
    };
    Position Start = S.First[Depth].Start;
    Extent Last = Reaches(S.Last) ? S.Last[Depth] : Extent{Start, {}};
    const Region *Macro = Files[FileID].EmptyRegions.contains(Start)
                              ? nullptr
                              : Files[FileID].Expansions.lookup(Start);
    const Region *Around =
        regionAround(FileID, Macro ? Macro->endLoc() : Start, Last.Start);
    if (!Around)
      return;
    Counter Runs = lower(S.Runs);
    auto Add = [&](Region::RegionKind Kind, Position From, Position To) {
      Added.emplace_back(Runs, FileID, 0, From.first, From.second, To.first,
                         To.second, Kind);
    };
    Position End = Reaches(S.Last) ? Last.End : Around->endLoc();
    if (Reaches(S.Brace))
      End = std::max(End, S.Brace[Depth].End);
    // A macro's expansion has a count already.
    bool IsMacroLine = Macro && Last.Start == Start && End.first == Start.first;
    bool NeedsRegion = Around->Count != Runs && !IsMacroLine && !S.HasLabel;
    Position Space = S.Previous[Depth].End;
    Position JustBefore{Start.first, Start.second - 1};
    const Region *Before = regionAround(FileID, JustBefore, JustBefore);
    bool FollowsCode = Before && !Before->Count.isZero();

    if (Depth == 0 && !Plan.HasVariants) {
      if (NeedsRegion)
        Add(Region::CodeRegion, Start, End);
      if (Space.first < Start.first && FollowsCode && Before->Count != Runs)
        Add(Region::GapRegion, Space, Start);
      return;
    }
    // The lines of a macro or a template add up the regions of one range over
    // all its uses, and only some uses need a region. So all get a gap, which
    // gives the lines their counts.
    if (NeedsRegion)
      Add(Region::CodeRegion, Start,
          End.first == Start.first ? End
                                   : Position{Start.first, Start.second + 1});
    if (Space.first < End.first && FollowsCode)
      Add(Region::GapRegion, Space, S.HasLabel ? Start : End);
  }

  /// llvm-cov adds up the regions of one range, so none may be repeated. Clang
  /// repeats some in macros.
  void addMissingRegions() {
    std::vector<Region> Added;
    for (const Span *Each : Spans)
      addRegionsFor(*Each, Added);
    std::map<std::tuple<unsigned, Position, Position>, SmallVector<Counter, 1>>
        Seen;
    auto CountsAt = [&](const Region &R) -> SmallVector<Counter, 1> & {
      return Seen[{R.FileID, R.startLoc(), R.endLoc()}];
    };
    erase_if(Regions, [&](const Region &R) {
      if (!isCode(R) || R.startLoc() == R.endLoc())
        return false;
      CountsAt(R).push_back(R.Count);
      return count(CountsAt(R), R.Count) > 1;
    });
    for (const Region &Each : Added)
      if (CountsAt(Each).empty())
        Regions.push_back(Each);
  }

  Counter sumOf(Counter First, Counter Second) {
    Sums.emplace_back(CounterExpression::Add, First, Second);
    return Counter::getExpression(Sums.size() - 1);
  }

  Counter lower(CountID ID) {
    std::optional<Counter> &Result = Lowered[ID];
    if (!Result)
      Result = lowerAnew(ID);
    return *Result;
  }

  Counter lowerAnew(CountID ID) {
    const Count &Planned = Plan.Counts[ID];
    if (Planned.Kind == Count::Zero)
      return Counter::getZero();
    if (Planned.Kind == Count::Stock)
      return Counter::getCounter(Planned.First);
    if (Planned.Kind == Count::Sum) {
      Counter First = lower(Planned.First);
      return sumOf(First, lower(Planned.Second));
    }
    // All copies of an inline function must number their counters alike, so
    // that part does not depend on the IR.
    Counter Own =
        Counter::getCounter(Plan.NumStockCounters + NewCounters.size());
    NewCounters.push_back(ID);
    if (Planned.Kind != Count::Probe || Planned.First == Never)
      return Own;
    Counter Substitute = lower(Planned.First);
    return IsEmitted(ID) ? Own : Substitute;
  }

  const CountPlan &Plan;
  function_ref<bool(CountID)> IsEmitted;
  StockFormulas Formulas;
  std::vector<Region> &Regions;
  std::vector<std::optional<Counter>> Lowered;
  std::vector<const Span *> Spans; ///< By start, outer ones first.
  DenseMap<std::pair<uint32_t, Signature>, const Branch *> Branches;
  std::map<unsigned, File> Files;
  std::map<SourcePath, unsigned, decltype(&isBefore)> FilesByPath{isBefore};
};

} // namespace

std::vector<CountID> rewriteMapping(const CountPlan &Plan,
                                    function_ref<bool(CountID)> IsEmitted,
                                    std::vector<CounterExpression> &Expressions,
                                    std::vector<Region> &Regions) {
  Rewriter Rewrite(Plan, IsEmitted, Expressions, Regions);
  Rewrite.run();
  Expressions = std::move(Rewrite.Sums);
  return std::move(Rewrite.NewCounters);
}

} // namespace xpgo
