//===- StockCounters.cpp - The numbers of Clang's own counters ------------===//

#include "StockCounters.h"
#include "ClangVersion.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"

using namespace clang;

namespace xpgo {

bool isCompoundCondition(const Expr *E) {
  E = E->IgnoreParens();
  if (const auto *Not = dyn_cast<UnaryOperator>(E))
    return Not->getOpcode() == UO_LNot &&
           isCompoundCondition(Not->getSubExpr());
  const auto *Operator = dyn_cast<BinaryOperator>(E);
  return Operator && Operator->isLogicalOp();
}

namespace {

struct CountedNodes : TreeVisitor {
  // These are functions of their own.
  bool TraverseBlockExpr(BlockExpr *) override { return true; }
  bool TraverseCapturedStmt(CapturedStmt *) override { return true; }
  bool TraverseLambdaExpr(LambdaExpr *Lambda) override {
    for (auto [Capture, Init] :
         zip(Lambda->captures(), Lambda->capture_inits()))
      TraverseLambdaCapture(Lambda, &Capture, Init);
    return true;
  }

  /// A local class's methods and local declarations each use up a number too.
  bool VisitDecl(Decl *D) override {
    if (isa<FunctionDecl, BlockDecl, CapturedDecl>(D))
      InOrder.push_back(nullptr);
    return true;
  }

  bool VisitStmt(Stmt *S) override {
    if (isa<LabelStmt, WhileStmt, DoStmt, ForStmt, CXXForRangeStmt, SwitchStmt,
            SwitchCase, IfStmt, CXXTryStmt, CXXCatchStmt,
            AbstractConditionalOperator>(S))
      InOrder.push_back(S);
    return true;
  }

  bool VisitBinaryOperator(BinaryOperator *Operator) override {
    if (!Operator->isLogicalOp())
      return true;
    InOrder.push_back(Operator);
    if (!isCompoundCondition(Operator->getRHS()))
      InOrder.push_back(Operator->getRHS());
    return true;
  }

  std::vector<const Stmt *> InOrder;
};

} // namespace

StockCounters::StockCounters(const Decl &Function) {
  CountedNodes Counted;
  Counted.TraverseDecl(const_cast<Decl *>(&Function));
  for (const Stmt *S : Counted.InOrder)
    Numbers[S] = Size++;
}

std::optional<uint32_t> StockCounters::of(const Stmt *S) const {
  auto Found = Numbers.find(S);
  return Found == Numbers.end() ? std::nullopt : std::optional(Found->second);
}

} // namespace xpgo
