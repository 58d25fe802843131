//===- FlowTracker.h - How often control reaches this point ---------------===//

#ifndef XPGO_CLANG_PLUGIN_FLOWTRACKER_H
#define XPGO_CLANG_PLUGIN_FLOWTRACKER_H

#include "Interruptions.h"
#include "Probes.h"
#include "SourcePaths.h"
#include "StockCounters.h"

namespace xpgo {

/// In the place of a count that no counters give yet.
constexpr CountID Unknown = UINT32_MAX;

/// How often control reaches a point.
struct Flow {
  CountID Runs = Never;
  Signature Formula = 0;

  bool isUnknown() const { return Runs == Unknown; }
  bool isDead() const { return Runs == Never; }
};

struct Sides {
  Flow True;
  Flow False;
};

/// What the walks over one function share: the flow at the point that they have
/// come to, and the plan so far.
struct FlowTracker {
  FlowTracker(clang::Decl &Function, const Probes &Marks, Interruptions &Calls);

  CountID add(Count::KindType Kind, uint32_t First = 0, uint32_t Second = 0);
  Flow stock(uint32_t Counter);
  /// Clang has no counters in the OpenMP regions that it does not outline.
  Flow counterOf(const clang::Stmt &S);
  Flow join(Flow A, Flow B);
  /// Clang misuses its first counter under OpenMP and in a function-try-block.
  void distrustEntryCounter();
  /// Control jumps, or arrives from elsewhere.
  void goOnWith(Flow Next);
  /// Control passes code that may not finish exactly once.
  void interrupt();

  /// Makes the count known. The caller puts the result in the tree.
  clang::Stmt *probe(clang::SourceLocation At = {});
  /// Clang may fold the expression away, and then the probe is lost.
  clang::Expr *probeBefore(clang::Expr *E);
  /// Only if the count is unknown.
  void probeAfter(clang::Stmt *&Slot);
  void leavePlanIn(clang::Stmt *&Slot);
  /// Notes that \p Range runs Now times, if that is known. Returns its index.
  std::optional<size_t> addSpan(clang::SourceRange Range,
                                clang::SourceLocation Previous = {});

  clang::Decl &Function;
  clang::ASTContext &Context;
  const Probes &Marks;
  Interruptions &Calls;
  const StockCounters Stock;
  const SourcePaths Paths;
  const bool UseBodies; ///< For Interruptions::mayInterrupt.

  CountPlan Plan;
  Flow Now;
  Flow LastKnown;
  /// Code that does not add to it is left as often as it is entered.
  unsigned NumDisturbances = 0;
  /// The end of the last call in this statement that may not return.
  clang::SourceLocation LastInterruption;
};

/// Where \p Parent keeps \p Child, so that it can be replaced.
clang::Stmt *&slotOf(clang::Stmt &Parent, const clang::Stmt *Child);

} // namespace xpgo

#endif
