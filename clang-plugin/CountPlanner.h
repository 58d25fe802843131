//===- CountPlanner.h - Work out how to count a function truly ------------===//

#ifndef XPGO_CLANG_PLUGIN_COUNTPLANNER_H
#define XPGO_CLANG_PLUGIN_COUNTPLANNER_H

#include "ExpressionPlanner.h"
#include "clang/AST/StmtCXX.h"

namespace xpgo {

/// Puts probes and a CountPlan in the body of \p Function, and in the blocks
/// and OpenMP regions in it. Clang must not have generated its code yet.
void planCounts(clang::Decl &Function, const Probes &Marks,
                Interruptions &Calls);

/// Follows control through one function's statements.
class CountPlanner {
public:
  CountPlanner(clang::Decl &Function, const Probes &Marks, Interruptions &Calls)
      : Flows(Function, Marks, Calls),
        Expressions(Flows, [this](clang::Stmt *&Slot) { walk(Slot); }) {}

  void planFunction(clang::Stmt *&Body);
  /// A statement that is not directly in a block.
  void walkBody(clang::Stmt *&Slot, clang::SourceLocation Previous);
  /// Leaves in Now what reaches the end of the trip, and returns the breaks.
  Flow walkTrip(clang::Stmt *&Body, clang::SourceLocation Previous,
                unsigned OuterCleanups);

  FlowTracker &flows() { return Flows; }
  unsigned numCleanups() const { return NumCleanups; }

private:
  /// A loop or a switch, and the jumps to it so far.
  struct JumpTarget {
    bool IsLoop;
    unsigned NumCleanups;
    Flow Breaks;
    Flow Continues;
  };

  std::optional<size_t> addStatement(clang::Stmt &S,
                                     clang::SourceLocation Previous);
  /// Takes in the jumps to \p S, if it has a label.
  void arriveAt(clang::Stmt &S);
  void walkBlock(clang::Stmt *&Slot);
  void leaveScope(unsigned OuterCleanups);
  void walkStatement(clang::Stmt *&Slot);
  void walk(clang::Stmt *&Slot);
  void walkControl(clang::Stmt *&Slot);
  void walkSimple(clang::Stmt &S);
  void walkLabelled(clang::Stmt *&Slot, clang::SourceLocation Label);
  void walkDeclarations(clang::DeclStmt &S);
  void initialize(clang::CXXCtorInitializer *&Member);
  void walkIf(clang::IfStmt &If);
  /// A loop's end always has a count of its own, as a kill may come first.
  void walkLoop(clang::Stmt &Loop, const clang::Stmt *Body,
                clang::SourceLocation Parenthesis, const clang::Expr *Step,
                const clang::Stmt *Variable, const clang::Expr *Condition);
  void walkFor(clang::ForStmt &For);
  void walkRangeFor(clang::CXXForRangeStmt &For);
  void walkDo(clang::DoStmt &Do);
  void jump(const clang::Stmt &Jump);
  void walkSwitch(clang::SwitchStmt &Switch);
  /// A case is false when another one is taken, or none.
  void countCases(const clang::SwitchStmt &Switch);
  void walkTry(clang::CXXTryStmt &Try);

  FlowTracker Flows;
  ExpressionPlanner Expressions;
  unsigned NumCleanups = 0; ///< Of the variables in scope.
  llvm::SmallVector<JumpTarget> Targets;
};

} // namespace xpgo

#endif
