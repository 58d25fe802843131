//===- CountPlan.h - How often each part of a function runs ---------------===//
//
// The plugin knows the syntax tree, and the passes can reach the IR and the
// coverage mapping. A plan is what the first tells the second. It travels in
// the function's own IR, so it also works under -save-temps.
//
//===----------------------------------------------------------------------===//

#ifndef XPGO_COVERAGE_COUNTPLAN_H
#define XPGO_COVERAGE_COUNTPLAN_H

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"
#include <string>
#include <vector>

namespace xpgo {

/// A line and a column.
using Position = std::pair<uint32_t, uint32_t>;

/// A token, or the use of a macro with its arguments.
struct Extent {
  Position Start;
  Position End;
};

/// Where a token is: in the function's file, then in the macro or included file
/// that stands there, and so on inwards.
using SourcePath = llvm::SmallVector<Extent, 2>;

/// An index into CountPlan::Counts.
using CountID = uint32_t;
constexpr CountID Never = 0;

/// A number of runs. There is no kind for a difference.
struct Count {
  enum KindType : uint8_t {
    Zero,
    Entry,     ///< Of the function, where Clang's first counter will not do.
    Stock,     ///< Clang's counter First.
    OtherSide, ///< The branch to Clang's counter First went the other way.
    Unmatched, ///< The switch with a case at counter First matched no case.
    Probe,     ///< If Clang emits no code there, count First stands in for it.
    Sum,       ///< Of counts First and Second.
  };
  KindType Kind = Zero;
  uint32_t First = 0;
  uint32_t Second = 0;
};

/// The newest of Clang's counters in the formula that Clang has for some code:
/// its number plus one, negated if it is subtracted. It tells apart code that
/// shares a position, such as the parts of one macro argument.
using Signature = int32_t;

constexpr Signature signatureOf(uint32_t StockCounter) {
  return static_cast<Signature>(StockCounter + 1);
}

/// Statements or an operand, and how often control reaches their start.
struct Span {
  CountID Runs = Never;
  Signature Formula = 0;
  SourcePath First; ///< Its extents end with the macros' names.
  SourcePath Last;
  /// The token before, if the span may need a region that Clang does not make.
  SourcePath Previous;
  /// The brace after, if such a region should take that in.
  SourcePath Brace;
  bool HasLabel = false; ///< Then Clang makes a region.
};

/// A condition or a case, and how often it went each way.
struct Branch {
  /// What Clang counts. It subtracts to get the other side.
  enum CountedSide : uint8_t { WhenTrue, WhenFalse, AllCases };
  CountedSide Side = WhenTrue;
  uint32_t StockCounter = 0; ///< The last one, for AllCases.
  CountID True = Never;
  CountID False = Never;
  uint32_t Span = 0; ///< The index of one at the same place.
};

struct CountPlan {
  uint32_t NumStockCounters = 0;
  /// Other functions may have the same text, as a template's instances do.
  bool HasVariants = false;
  std::vector<Count> Counts{Count()};
  std::vector<Span> Spans; ///< The first is the whole function.
  std::vector<Branch> Branches;

  std::string encode() const;
  static CountPlan decode(llvm::StringRef Bytes);
};

/// The plugin's probes are calls of this intrinsic, which is harmless if no
/// pass of xpgo's removes it. Its first operand is null, unlike a program's.
constexpr llvm::StringLiteral ProbeIntrinsic = "llvm.var.annotation.p0.p0";
constexpr unsigned NumProbeOperands = 5;
constexpr unsigned PlanOperand = 1;  ///< The encoded plan, in one probe.
constexpr unsigned CountOperand = 3; ///< A CountID, in the others.

} // namespace xpgo

#endif
