//===- ExpressionPlanner.cpp - Follow control through expressions ---------===//

#include "ExpressionPlanner.h"
#include "CountPlanner.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace xpgo {

static bool isEvaluated(const Stmt &S, const ASTContext &Context) {
  if (const auto *Call = dyn_cast<CallExpr>(&S))
    return !Call->isUnevaluatedBuiltinCall(Context);
  return !isa<UnaryExprOrTypeTraitExpr, CXXNoexceptExpr, ConstantExpr>(S);
}

static bool isWrittenCall(const Expr &E) {
  return isa<CallExpr>(E) ||
         (isa<CXXTemporaryObjectExpr, CXXFunctionalCastExpr>(E) &&
          E.getType()->isRecordType());
}

void ExpressionPlanner::walkChild(Stmt &Parent, const Stmt *Child) {
  if (Child)
    Walk(slotOf(Parent, Child));
}

void ExpressionPlanner::walkOperand(Stmt *&Slot) {
  if (Flows.Now.isUnknown())
    Slot = Flows.probeBefore(cast<Expr>(Slot));
  Flows.addSpan(Slot->getSourceRange());
  Flows.LastInterruption = {};
  Walk(Slot);
}

void ExpressionPlanner::walkOperands(Stmt &S) {
  for (Stmt *&Operand : S.children())
    if (Operand)
      Walk(Operand);
  noteInterruption(S);
}

void ExpressionPlanner::walkUnmarked(const Stmt *S) {
  if (Flows.Calls.mayInterrupt(*S, Flows.UseBodies))
    return Flows.interrupt();
  for (const Stmt *Child : S->children())
    if (Child)
      walkUnmarked(Child);
}

Sides ExpressionPlanner::walkTest(Stmt &Parent, const Expr *Condition) {
  std::optional<uint32_t> Counter = Flows.Stock.of(&Parent);
  Sides Taken =
      walkCondition(slotOf(Parent, Condition), Counter, Branch::WhenTrue);
  if (!Counter)
    return Taken;
  if (isCompoundCondition(Condition) && !Taken.False.isDead() &&
      !Taken.True.isDead())
    Taken.True = Flows.stock(*Counter);
  Taken.True.Formula = signatureOf(*Counter);
  Taken.False.Formula = -signatureOf(*Counter);
  return Taken;
}

Sides ExpressionPlanner::countSides(std::optional<uint32_t> Counter,
                                    Branch::CountedSide Side, uint32_t Span) {
  if (!Counter)
    return {{Unknown}, {Unknown}};
  Sides Taken{Flows.stock(*Counter),
              {Flows.add(Count::OtherSide, *Counter), -signatureOf(*Counter)}};
  if (Side == Branch::WhenFalse)
    std::swap(Taken.True, Taken.False);
  Flows.Plan.Branches.push_back(
      {Side, *Counter, Taken.True.Runs, Taken.False.Runs, Span});
  return Taken;
}

void ExpressionPlanner::noteInterruption(const Stmt &S) {
  if (!Flows.Calls.mayInterrupt(S, Flows.UseBodies))
    return;
  Flows.interrupt();
  Flows.LastInterruption = S.getEndLoc();
}

bool ExpressionPlanner::deservesRegion(const Expr &E) {
  if (!Flows.Now.isUnknown() || !isWrittenCall(E) ||
      Flows.LastInterruption.isInvalid() || E.getBeginLoc().isInvalid() ||
      E.getBeginLoc().isMacroID() || Flows.Plan.HasVariants)
    return false;
  const SourceManager &Sources = Flows.Context.getSourceManager();
  return Sources.getExpansionLineNumber(Flows.LastInterruption) <
             Sources.getExpansionLineNumber(E.getBeginLoc()) &&
         (!isa<CallExpr>(E) || Flows.Calls.mayInterrupt(E, Flows.UseBodies));
}

void ExpressionPlanner::walkExpression(Stmt *&Slot) {
  auto &E = cast<Expr>(*Slot);
  unsigned Disturbances = Flows.NumDisturbances;
  if (!isEvaluated(E, Flows.Context))
    return;
  if (deservesRegion(E)) {
    Slot = Flows.probeBefore(&E);
    Flows.addSpan(E.getSourceRange(), Flows.LastInterruption);
  }
  auto *Operator = dyn_cast<BinaryOperator>(&E);
  if (Operator && Operator->isLogicalOp() && E.getType()->isScalarType()) {
    walkCondition(Slot, std::nullopt, Branch::WhenTrue);
  } else if (auto *Choice = dyn_cast<AbstractConditionalOperator>(&E);
             Choice && Choice->getCond()->getType()->isScalarType()) {
    walkChoice(*Choice);
  } else if (auto *Lambda = dyn_cast<LambdaExpr>(&E)) {
    for (Expr *Captured : Lambda->capture_inits())
      walkChild(E, Captured);
  } else if (auto *Block = dyn_cast<BlockExpr>(&E)) {
    planCounts(*Block->getBlockDecl(), Flows.Marks, Flows.Calls);
  } else if (auto *Generic = dyn_cast<GenericSelectionExpr>(&E)) {
    walkChild(E, Generic->getResultExpr());
  } else if (auto *Chosen = dyn_cast<ChooseExpr>(&E)) {
    walkChild(E, Chosen->getChosenSubExpr());
  } else if (isa<CoroutineSuspendExpr, PseudoObjectExpr>(E)) {
    // The first child is what was written. The others share parts of it.
    Walk(*E.child_begin());
    noteInterruption(E);
  } else {
    walkOperands(E);
  }
  if (Flows.NumDisturbances != Disturbances &&
      isa<AbstractConditionalOperator, BinaryOperator>(E))
    Flows.Now.Runs = Unknown;
}

void ExpressionPlanner::walkChoice(AbstractConditionalOperator &Choice) {
  if (auto *Short = dyn_cast<BinaryConditionalOperator>(&Choice))
    walkChild(Choice, Short->getCommon());
  Sides Taken = walkTest(Choice, Choice.getCond());
  Flows.Now = Taken.True;
  if (isa<ConditionalOperator>(Choice))
    walkOperand(slotOf(Choice, Choice.getTrueExpr()));
  Flows.Now = Taken.False;
  walkOperand(slotOf(Choice, Choice.getFalseExpr()));
}

Stmt *&ExpressionPlanner::firstOperand(Stmt *&Slot) {
  auto *Not = dyn_cast<UnaryOperator>(Slot);
  auto *Operator = dyn_cast<BinaryOperator>(Slot);
  if (isa<ParenExpr>(Slot) || (Operator && Operator->isLogicalOp()) ||
      (Not && llvm::is_contained({UO_LNot, UO_Extension}, Not->getOpcode())))
    return firstOperand(*Slot->child_begin());
  return Slot;
}

Sides ExpressionPlanner::walkCondition(Stmt *&Slot,
                                       std::optional<uint32_t> Counter,
                                       Branch::CountedSide Side) {
  Stmt *&First = firstOperand(Slot);
  if (Flows.Now.isUnknown() && !isCompoundCondition(cast<Expr>(First)) &&
      !Flows.Calls.constantValue(cast<Expr>(*First)))
    First = Flows.probeBefore(cast<Expr>(First));
  auto *E = cast<Expr>(Slot);
  std::optional<size_t> Span = Flows.addSpan(E->getSourceRange());
  if (isCompoundCondition(E))
    return walkCompound(*E->IgnoreParens());

  Flow Before = Flows.Now;
  std::optional<bool> Constant = Flows.Calls.constantValue(*E);
  Walk(Slot);
  if (Constant)
    return *Constant ? Sides{Before, {}} : Sides{{}, Before};
  // Clang would branch from each arm, and not once on the result.
  if (auto *Choice =
          dyn_cast<ConditionalOperator>(cast<Expr>(First)->IgnoreParens()))
    First = ImplicitCastExpr::Create(Flows.Context, Choice->getType(), CK_NoOp,
                                     cast<Expr>(First), nullptr,
                                     Choice->getValueKind(), {});
  return countSides(Counter, Side, Span.value_or(0));
}

Sides ExpressionPlanner::walkCompound(Expr &E) {
  if (auto *Not = dyn_cast<UnaryOperator>(&E)) {
    Sides Inner = walkCompound(*Not->getSubExpr()->IgnoreParens());
    return {Inner.False, Inner.True};
  }
  auto &Operator = cast<BinaryOperator>(E);
  bool IsAnd = Operator.getOpcode() == BO_LAnd;
  Branch::CountedSide Side = IsAnd ? Branch::WhenTrue : Branch::WhenFalse;
  Stmt **Operands = &*Operator.child_begin();
  Sides Left = walkCondition(Operands[0], Flows.Stock.of(&E), Side);
  Flows.Now = IsAnd ? Left.True : Left.False;
  Sides Right = walkCondition(Operands[1], Flows.Stock.of(Operands[1]), Side);
  if (IsAnd)
    return {Right.True, Flows.join(Left.False, Right.False)};
  return {Flows.join(Left.True, Right.True), Right.False};
}

} // namespace xpgo
