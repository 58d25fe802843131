//===- CountPlanner.cpp - Work out how to count a function truly ----------===//
//
// Clang counts one side of each branch, and takes it that whatever enters some
// code also leaves it. Exits, exceptions, forks and resets all break that rule.
// So this walk follows control through a function, and holds at each point how
// often that point is reached, as a sum of counters that control has passed:
//
//   if (a)     Clang's counter k, and a new one for the other side
//     return;  zero from here
//   f();       the other side of k; unknown from here
//   g();       unknown, so it gets a probe, which becomes a new counter
//
// Nothing is subtracted, and no count is carried past a call. Counters that no
// region turns out to use cost nothing, since the passes leave them out.
//
//===----------------------------------------------------------------------===//

#include "CountPlanner.h"
#include "ClangVersion.h"
#include "DirectivePlanner.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtOpenMP.h"

using namespace clang;

namespace xpgo {

static Stmt *withoutAttributes(Stmt *S) {
  while (auto *Attributed = dyn_cast<AttributedStmt>(S))
    S = Attributed->getSubStmt();
  return S;
}

static SourceLocation endOf(Stmt &S) {
  auto *Directive = dyn_cast<OMPExecutableDirective>(&S);
  return Directive && !Directive->isStandaloneDirective() &&
                 Directive->hasAssociatedStmt()
             ? endOf(*Directive->getRawStmt())
             : S.getEndLoc();
}

static bool neverReturns(const Expr &E) {
  const Expr *Bare = E.IgnoreParenCasts();
  const auto *Call = dyn_cast<CallExpr>(Bare);
  return isa<CXXThrowExpr>(Bare) || (Call && Call->getDirectCallee() &&
                                     Call->getDirectCallee()->isNoReturn());
}

void CountPlanner::planFunction(Stmt *&Body) {
  Stmt **Block = &Body;
  if (!isa<CompoundStmt>(Body))
    Block = &*Body->child_begin(); // Of a coroutine or a function-try-block.
  auto &Statements = cast<CompoundStmt>(**Block);
  if (!Statements.body_empty() && Probes::isProbe(Statements.body_front()))
    return; // It comes from a module that was built for coverage.
  if (isa<CXXTryStmt>(Body))
    Flows.distrustEntryCounter();
  Flows.addSpan(Body->getSourceRange());
  if (auto *Constructor = dyn_cast<CXXConstructorDecl>(&Flows.Function))
    for (CXXCtorInitializer *&Member : Constructor->inits())
      initialize(Member);
  walk(Body);
  // Straight code outside macros is fine as Clang maps it.
  if (Flows.Plan.Counts.size() > 2 || Flows.Plan.HasVariants ||
      llvm::any_of(Flows.Plan.Spans,
                   [](const Span &S) { return S.First.size() > 1; }))
    Flows.leavePlanIn(*Block);
}

std::optional<size_t> CountPlanner::addStatement(Stmt &S,
                                                 SourceLocation Previous) {
  std::optional<size_t> Added =
      Flows.addSpan({S.getBeginLoc(), endOf(S)}, Previous);
  if (Added)
    Flows.Plan.Spans[*Added].HasLabel =
        isa<LabelStmt, SwitchCase>(withoutAttributes(&S));
  return Added;
}

void CountPlanner::arriveAt(Stmt &S) {
  if (isa<LabelStmt>(S))
    Flows.goOnWith(Flows.counterOf(S));
  else if (isa<SwitchCase>(S))
    Flows.goOnWith(Flows.join(Flows.Now, Flows.counterOf(S)));
}

void CountPlanner::walkBody(Stmt *&Slot, SourceLocation Previous) {
  Stmt *Bare = withoutAttributes(Slot);
  bool HasLabel = isa<LabelStmt, SwitchCase>(Bare);
  arriveAt(*Bare);
  Stmt *Probe = Flows.Now.isUnknown() && !HasLabel
                    ? Flows.probe(Slot->getBeginLoc())
                    : nullptr;
  addStatement(*Slot, Previous);
  walkStatement(Slot);
  if (Probe)
    Slot = Flows.Marks.block({Probe, Slot}, *Slot);
}

void CountPlanner::walkBlock(Stmt *&Slot) {
  auto &Block = cast<CompoundStmt>(*Slot);
  unsigned OuterCleanups = NumCleanups;
  SmallVector<Stmt *> Statements;
  SourceLocation Previous = Block.getLBracLoc();
  std::optional<size_t> Run; // The span that the last statement is in.
  bool MayExtendRun = false;
  for (Stmt *S : Block.body()) {
    Stmt &Bare = *withoutAttributes(S);
    SourceRange Range{S->getBeginLoc(), endOf(*S)};
    if (Flows.Now.isUnknown() && !isa<LabelStmt>(Bare))
      Statements.push_back(Flows.probe(Range.getBegin()));
    arriveAt(Bare);
    // Text that is used many times needs the same spans in each use.
    bool IsUnique = Range.isValid() && Range.getBegin().isFileID() &&
                    !Flows.Plan.HasVariants;
    if (Run && MayExtendRun && IsUnique &&
        Flows.Plan.Spans[*Run].Runs == Flows.Now.Runs)
      Flows.Plan.Spans[*Run].Last = Flows.Paths.extentOf(Range.getEnd());
    else
      Run = addStatement(*S, Previous);
    MayExtendRun = IsUnique;
    walkStatement(S);
    Statements.push_back(S);
    Previous = Range.getEnd();
  }
  if (Run && !Flows.Now.isDead())
    Flows.Plan.Spans[*Run].Brace = Flows.Paths.extentOf(Block.getRBracLoc());
  leaveScope(OuterCleanups);
  if (!equal(Statements, Block.body()))
    Slot = Flows.Marks.block(Statements, Block);
}

void CountPlanner::leaveScope(unsigned OuterCleanups) {
  if (std::exchange(NumCleanups, OuterCleanups) != OuterCleanups)
    Flows.interrupt();
}

void CountPlanner::walkStatement(Stmt *&Slot) {
  const auto *E = dyn_cast<Expr>(Slot);
  Flows.LastInterruption = {};
  walk(Slot);
  if (E && neverReturns(*E))
    Flows.Now = {};
}

void CountPlanner::walk(Stmt *&Slot) {
  Flow Before = Flows.Now;
  unsigned Disturbances = Flows.NumDisturbances;
  unsigned OuterCleanups = NumCleanups;
  bool IsExpression = isa<Expr>(Slot);
  bool IsScope =
      isa<IfStmt, SwitchStmt, WhileStmt, ForStmt, CXXForRangeStmt>(Slot);
  if (IsExpression)
    Expressions.walkExpression(Slot);
  else
    walkControl(Slot);
  if (IsScope)
    leaveScope(OuterCleanups);
  if (Flows.NumDisturbances == Disturbances)
    Flows.Now = Before;
}

void CountPlanner::walkControl(Stmt *&Slot) {
  Stmt &S = *Slot;
  if (isa<CompoundStmt>(S))
    walkBlock(Slot);
  else if (auto *If = dyn_cast<IfStmt>(&S))
    walkIf(*If);
  else if (auto *While = dyn_cast<WhileStmt>(&S))
    walkLoop(S, While->getBody(), While->getRParenLoc(), nullptr,
             While->getConditionVariableDeclStmt(), While->getCond());
  else if (auto *For = dyn_cast<ForStmt>(&S))
    walkFor(*For);
  else if (auto *Range = dyn_cast<CXXForRangeStmt>(&S))
    walkRangeFor(*Range);
  else if (auto *Do = dyn_cast<DoStmt>(&S))
    walkDo(*Do);
  else if (auto *Switch = dyn_cast<SwitchStmt>(&S))
    walkSwitch(*Switch);
  else if (auto *Try = dyn_cast<CXXTryStmt>(&S))
    walkTry(*Try);
  else if (auto *Case = dyn_cast<SwitchCase>(&S))
    walkLabelled(slotOf(S, Case->getSubStmt()), Case->getColonLoc());
  else if (auto *Label = dyn_cast<LabelStmt>(&S))
    walkLabelled(slotOf(S, Label->getSubStmt()), Label->getIdentLoc());
  else if (auto *Declares = dyn_cast<DeclStmt>(&S))
    walkDeclarations(*Declares);
  else if (auto *Directive = dyn_cast<OMPExecutableDirective>(&S))
    planDirective(*Directive, *this);
  else if (isa<BreakStmt, ContinueStmt>(S))
    jump(S);
  else
    walkSimple(S);
}

void CountPlanner::walkSimple(Stmt &S) {
  if (auto *Coroutine = dyn_cast<CoroutineBodyStmt>(&S)) {
    Flows.interrupt();
    Expressions.walkChild(S, Coroutine->getBody());
  } else if (auto *Return = dyn_cast<CoreturnStmt>(&S)) {
    Expressions.walkChild(S, Return->getOperand());
  } else {
    Expressions.walkOperands(S);
  }
  if (isa<ReturnStmt, CoreturnStmt, GotoStmt, IndirectGotoStmt>(S))
    Flows.goOnWith({});
}

void CountPlanner::walkLabelled(Stmt *&Slot, SourceLocation Label) {
  // A block around a declaration would end its scope.
  if (isa<LabelStmt, SwitchCase>(withoutAttributes(Slot)) ||
      (Flows.Now.isUnknown() && !isa<DeclStmt>(Slot)))
    walkBody(Slot, Label);
  else
    walkStatement(Slot);
}

void CountPlanner::walkDeclarations(DeclStmt &S) {
  for (Decl *D : S.decls()) {
    auto *Variable = dyn_cast<VarDecl>(D);
    if (!Variable)
      continue;
    bool IsStatic = !Variable->hasLocalStorage();
    if (Variable->getType()->isVariablyModifiedType())
      Flows.interrupt();
    if (Variable->hasInit() && !Variable->isConstexpr() &&
        !(IsStatic && Variable->hasConstantInitialization())) {
      // Most runs skip a static variable's initialiser.
      if (IsStatic)
        Flows.interrupt();
      walk(*Variable->getInitAddress());
      if (IsStatic || isa<DecompositionDecl>(Variable))
        Flows.interrupt();
    }
    NumCleanups += Flows.Calls.hasCleanup(*Variable);
  }
}

void CountPlanner::initialize(CXXCtorInitializer *&Member) {
  Stmt *Value = Member->getInit();
  if (!Member->isWritten())
    return Expressions.walkUnmarked(Value);
  // llvm-cov takes the function's count from its first region.
  bool IsFirst = Member->getSourceOrder() == 0;
  FieldDecl *Field = Member->getMember();
  if (Flows.Now.isUnknown() && !IsFirst && Field &&
      !Field->getType()->isArrayType())
    Value = Flows.probeBefore(cast<Expr>(Value));
  if (!IsFirst)
    Flows.addSpan(Value->getSourceRange());
  Flows.LastInterruption = {};
  walk(Value);
  if (Value == Member->getInit())
    return;
  int Order = Member->getSourceOrder();
  Member = new (Flows.Context) CXXCtorInitializer(
      Flows.Context, Field, Member->getMemberLocation(), Member->getLParenLoc(),
      cast<Expr>(Value), Member->getRParenLoc());
  Member->setSourceOrder(Order);
}

void CountPlanner::walkIf(IfStmt &If) {
  Expressions.walkChild(If, If.getInit());
  Expressions.walkChild(If, If.getConditionVariableDeclStmt());
  Sides Taken{Flows.Now, {}};
  if (!If.isConsteval())
    Taken = Expressions.walkTest(If, If.getCond());
  else if (If.isNonNegatedConsteval())
    std::swap(Taken.True, Taken.False);

  Stmt *&Then = *std::prev(&*If.child_begin() + range_size(If.children()),
                           If.hasElseStorage() ? 2 : 1);
  // Clang shows a discarded side, and the words around it, as no code.
  if (If.isConstexpr() || If.isConsteval()) {
    Flows.Now = Taken.True.isDead() ? Taken.False : Taken.True;
    if (!Taken.True.isDead())
      walkBody(Then, {});
    else if (If.getElse())
      walkBody(*std::next(&Then), {});
    return;
  }
  Flows.Now = Taken.True;
  walkBody(Then, If.getRParenLoc());
  Flow AfterThen = std::exchange(Flows.Now, Taken.False);
  if (If.getElse())
    walkBody(*std::next(&Then), If.getElseLoc());

  // A probe in the side that needs it spares the other side one.
  if (If.getElse() && !AfterThen.isUnknown() && !AfterThen.isDead())
    Flows.probeAfter(*std::next(&Then));
  std::swap(Flows.Now, AfterThen);
  if (!AfterThen.isUnknown() && !AfterThen.isDead())
    Flows.probeAfter(Then);
  Flows.Now = Flows.join(Flows.Now, AfterThen);
}

Flow CountPlanner::walkTrip(Stmt *&Body, SourceLocation Previous,
                            unsigned OuterCleanups) {
  Targets.push_back({/*IsLoop=*/true, OuterCleanups, {}, {}});
  walkBody(Body, Previous);
  leaveScope(OuterCleanups);
  JumpTarget Jumps = Targets.pop_back_val();
  Flows.Now = Flows.join(Flows.Now, Jumps.Continues);
  return Jumps.Breaks;
}

void CountPlanner::walkLoop(Stmt &Loop, const Stmt *Body,
                            SourceLocation Parenthesis, const Expr *Step,
                            const Stmt *Variable, const Expr *Condition) {
  Flow Trips = Flows.counterOf(Loop);
  Flow Entries = std::exchange(Flows.Now, Trips);
  Flow Breaks = walkTrip(slotOf(Loop, Body), Parenthesis, NumCleanups);
  if (Step)
    Expressions.walkOperand(slotOf(Loop, Step));
  Flows.Now = Flows.join(Entries, Flows.Now);
  if (!Condition)
    return Flows.goOnWith(Breaks);
  Expressions.walkChild(Loop, Variable);
  if (Flows.Calls.constantValue(*Condition).value_or(false))
    Flows.Now = Trips;
  Flows.goOnWith(
      Flows.join(Expressions.walkTest(Loop, Condition).False, Breaks));
}

void CountPlanner::walkFor(ForStmt &For) {
  Expressions.walkChild(For, For.getInit());
  walkLoop(For, For.getBody(), For.getRParenLoc(), For.getInc(),
           For.getConditionVariableDeclStmt(), For.getCond());
}

void CountPlanner::walkRangeFor(CXXForRangeStmt &For) {
  Expressions.walkChild(For, For.getInit());
  Expressions.walkChild(For, For.getRangeStmt());
  Sides Taken = Expressions.countSides(Flows.Stock.of(&For), Branch::WhenTrue);
  Flows.Now = Taken.True;
  unsigned OuterCleanups = NumCleanups;
  if (const Expr *Element = For.getLoopVariable()->getInit())
    Expressions.walkUnmarked(Element);
  NumCleanups += Flows.Calls.hasCleanup(*For.getLoopVariable());
  Flow Breaks =
      walkTrip(slotOf(For, For.getBody()), For.getRParenLoc(), OuterCleanups);
  Flows.goOnWith(Flows.join(Taken.False, Breaks));
}

void CountPlanner::walkDo(DoStmt &Do) {
  std::optional<bool> Repeats = Flows.Calls.constantValue(*Do.getCond());
  if (Repeats.value_or(true))
    Flows.goOnWith(Flows.join(Flows.Now, Flows.counterOf(Do)));
  Stmt *&Body = slotOf(Do, Do.getBody());
  Targets.push_back({/*IsLoop=*/true, NumCleanups, {}, {}});
  walkBody(Body, Do.getDoLoc());
  // A constant condition can hold no probe.
  if (Repeats)
    Flows.probeAfter(Body);
  JumpTarget Jumps = Targets.pop_back_val();
  Flows.Now = Flows.join(Flows.Now, Jumps.Continues);
  Flows.Now =
      Flows.join(Expressions.walkTest(Do, Do.getCond()).False, Jumps.Breaks);
}

void CountPlanner::jump(const Stmt &Jump) {
  bool Continues = isa<ContinueStmt>(Jump);
  for (JumpTarget &Target : reverse(Targets)) {
    if (Continues && !Target.IsLoop)
      continue;
    if (Target.NumCleanups != NumCleanups || hasLabelTarget(Jump))
      Flows.interrupt();
    Flow &Jumps = Continues ? Target.Continues : Target.Breaks;
    Jumps = Flows.join(Jumps, Flows.Now);
    // C's `break outer;` may go to any of them.
    if (!hasLabelTarget(Jump))
      break;
  }
  Flows.goOnWith({});
}

void CountPlanner::walkSwitch(SwitchStmt &Switch) {
  Expressions.walkChild(Switch, Switch.getInit());
  Expressions.walkChild(Switch, Switch.getConditionVariableDeclStmt());
  Flows.addSpan(Switch.getCond()->getSourceRange());
  Expressions.walkChild(Switch, Switch.getCond());
  countCases(Switch);
  Flows.goOnWith({});
  Targets.push_back({/*IsLoop=*/false, NumCleanups, {}, {}});
  Stmt *&Body = slotOf(Switch, Switch.getBody());
  if (isa<CompoundStmt>(Body))
    walk(Body);
  else
    walkBody(Body, Switch.getRParenLoc());
  Targets.pop_back();
  Flows.Now = Flows.counterOf(Switch);
}

void CountPlanner::countCases(const SwitchStmt &Switch) {
  SmallVector<uint32_t> Cases;
  bool HasDefault = false;
  for (const SwitchCase *Case = Switch.getSwitchCaseList(); Case;
       Case = Case->getNextSwitchCase()) {
    HasDefault |= isa<DefaultStmt>(Case);
    if (std::optional<uint32_t> Counter = Flows.Stock.of(Case))
      Cases.push_back(*Counter);
  }
  if (Cases.empty())
    return;
  sort(Cases);
  Flow Unmatched;
  if (!HasDefault && !Flows.Calls.constantValue(*Switch.getCond()))
    Unmatched.Runs = Flows.add(Count::Unmatched, Cases.front());

  SmallVector<Flow> Later{Unmatched};
  for (uint32_t Case : reverse(drop_begin(Cases)))
    Later.push_back(Flows.join(Flows.stock(Case), Later.back()));
  Flow Earlier;
  for (uint32_t Case : Cases) {
    Flow Taken = Flows.stock(Case);
    Flows.Plan.Branches.push_back(
        {Branch::WhenTrue, Case, Taken.Runs,
         Flows.join(Earlier, Later.pop_back_val()).Runs});
    Earlier = Flows.join(Earlier, Taken);
  }
  Flows.Plan.Branches.push_back(
      {Branch::AllCases, Cases.back(), Earlier.Runs, Unmatched.Runs});
}

void CountPlanner::walkTry(CXXTryStmt &Try) {
  Expressions.walkChild(Try, Try.getTryBlock());
  for (Stmt *Handler : drop_begin(Try.children())) {
    auto &Catch = cast<CXXCatchStmt>(*Handler);
    Flows.goOnWith(Flows.counterOf(Catch));
    walkBody(*Catch.child_begin(), {});
  }
  // Clang has a counter here, but leaves it out if nothing can throw.
  Flows.goOnWith({Unknown});
}

void planCounts(Decl &Function, const Probes &Marks, Interruptions &Calls) {
  Stmt *Body = Function.getBody();
  CountPlanner(Function, Marks, Calls).planFunction(Body);
  if (auto *Block = dyn_cast<BlockDecl>(&Function))
    Block->setBody(cast<CompoundStmt>(Body));
  else
    cast<FunctionDecl>(Function).setBody(Body);
}

} // namespace xpgo
