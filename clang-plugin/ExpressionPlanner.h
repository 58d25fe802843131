//===- ExpressionPlanner.h - Follow control through expressions -----------===//

#ifndef XPGO_CLANG_PLUGIN_EXPRESSIONPLANNER_H
#define XPGO_CLANG_PLUGIN_EXPRESSIONPLANNER_H

#include "FlowTracker.h"
#include "clang/AST/Expr.h"
#include <functional>

namespace xpgo {

class ExpressionPlanner {
public:
  /// \p Walk takes any statement or expression.
  ExpressionPlanner(FlowTracker &Flows,
                    std::function<void(clang::Stmt *&)> Walk)
      : Flows(Flows), Walk(std::move(Walk)) {}

  void walkExpression(clang::Stmt *&Slot);
  /// One that has a region of its own.
  void walkOperand(clang::Stmt *&Slot);
  /// Each in turn, and then \p S itself.
  void walkOperands(clang::Stmt &S);
  /// For code that is written elsewhere, and has no regions here.
  void walkUnmarked(const clang::Stmt *S);
  /// The condition of a statement or of `?:`, whose true side Clang counts.
  Sides walkTest(clang::Stmt &Parent, const clang::Expr *Condition);
  Sides countSides(std::optional<uint32_t> Counter, Branch::CountedSide Side,
                   uint32_t Span = 0);
  /// \p Child may be null.
  void walkChild(clang::Stmt &Parent, const clang::Stmt *Child);

private:
  void noteInterruption(const clang::Stmt &S);
  /// Whether \p E is a call on a later line than one that it must wait for.
  bool deservesRegion(const clang::Expr &E);
  void walkChoice(clang::AbstractConditionalOperator &Choice);
  /// The operand of a condition that is tested first.
  static clang::Stmt *&firstOperand(clang::Stmt *&Slot);
  /// \p Counter counts \p Side of the condition, unless that is compound.
  Sides walkCondition(clang::Stmt *&Slot, std::optional<uint32_t> Counter,
                      Branch::CountedSide Side);
  Sides walkCompound(clang::Expr &E);

  FlowTracker &Flows;
  std::function<void(clang::Stmt *&)> Walk;
};

} // namespace xpgo

#endif
