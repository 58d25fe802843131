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
#include "Interruptions.h"
#include "Probes.h"
#include "SourcePaths.h"
#include "StockCounters.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"
#include "clang/AST/StmtOpenMP.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace xpgo {
namespace {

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

/// A loop or a switch, and the jumps to it so far.
struct JumpTarget {
  bool IsLoop;
  unsigned NumCleanups;
  Flow Breaks;
  Flow Continues;
};

/// Where \p Parent keeps \p Child, so that it can be replaced.
Stmt *&slotOf(Stmt &Parent, const Stmt *Child) {
  return *find(Parent.children(), Child);
}

Stmt *withoutAttributes(Stmt *S) {
  while (auto *Attributed = dyn_cast<AttributedStmt>(S))
    S = Attributed->getSubStmt();
  return S;
}

/// The statement under an OpenMP directive, and the node that holds it.
Stmt *&associatedSlot(OMPExecutableDirective &Directive) {
  Stmt *Holder = Directive.getAssociatedStmt();
  if (!isa<CapturedStmt>(Holder))
    return slotOf(Directive, Holder);
  // A captured statement follows its captures, where children() stops.
  CapturedStmt *Captured = Directive.getInnermostCapturedStmt();
  return *reinterpret_cast<Stmt **>(Captured->capture_init_end());
}

SourceLocation endOf(Stmt &S) {
  auto *Directive = dyn_cast<OMPExecutableDirective>(&S);
  return Directive && !Directive->isStandaloneDirective() &&
                 Directive->hasAssociatedStmt()
             ? endOf(*Directive->getRawStmt())
             : S.getEndLoc();
}

bool neverReturns(const Expr &E) {
  const Expr *Bare = E.IgnoreParenCasts();
  const auto *Call = dyn_cast<CallExpr>(Bare);
  return isa<CXXThrowExpr>(Bare) || (Call && Call->getDirectCallee() &&
                                     Call->getDirectCallee()->isNoReturn());
}

bool isEvaluated(const Stmt &S, const ASTContext &Context) {
  if (const auto *Call = dyn_cast<CallExpr>(&S))
    return !Call->isUnevaluatedBuiltinCall(Context);
  return !isa<UnaryExprOrTypeTraitExpr, CXXNoexceptExpr, ConstantExpr>(S);
}

/// Whether other files may compile \p D too.
bool isShared(const Decl &D) {
  const auto *Function =
      dyn_cast_or_null<FunctionDecl>(D.getNonClosureContext());
  return !Function ||
         (Function->isExternallyVisible() &&
          (Function->isInlined() || Function->isTemplateInstantiation()));
}

bool hasVariants(const Decl &D) {
  const auto *Function =
      dyn_cast_or_null<FunctionDecl>(D.getNonClosureContext());
  SourceLocation Body = D.getBody()->getBeginLoc();
  return !Function || Function->isTemplateInstantiation() || Body.isMacroID() ||
         (!Function->isExternallyVisible() &&
          !D.getASTContext().getSourceManager().isInMainFile(Body));
}

SourceRange rangeOf(const Decl &Function) {
  SourceRange Range = Function.getBody()->getSourceRange();
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(&Function))
    for (const CXXCtorInitializer *Member : Constructor->inits())
      if (Member->getSourceOrder() == 0)
        Range.setBegin(Member->getSourceLocation());
  return Range;
}

class Planner {
public:
  Planner(Decl &Function, const Probes &Marks, Interruptions &Calls)
      : Function(Function), Context(Function.getASTContext()), Marks(Marks),
        Calls(Calls), Stock(Function), Paths(Context, rangeOf(Function)),
        UseBodies(!isShared(Function)) {
    Plan.NumStockCounters = Stock.size();
    Plan.HasVariants = hasVariants(Function);
    Now = LastKnown = stock(0);
    addSpan(rangeOf(Function));
  }

  void planFunction(Stmt *&Body) {
    Stmt **Block = &Body;
    if (!isa<CompoundStmt>(Body))
      Block = &*Body->child_begin(); // Of a coroutine or a function-try-block.
    auto &Statements = cast<CompoundStmt>(**Block);
    if (!Statements.body_empty() && Probes::isProbe(Statements.body_front()))
      return; // It comes from a module that was built for coverage.
    addSpan(Body->getSourceRange());
    if (auto *Constructor = dyn_cast<CXXConstructorDecl>(&Function))
      for (CXXCtorInitializer *&Member : Constructor->inits())
        initialize(Member);
    walk(Body);
    // Straight code outside macros is fine as Clang maps it.
    if (Plan.Counts.size() > 2 || Plan.HasVariants ||
        llvm::any_of(Plan.Spans,
                     [](const Span &S) { return S.First.size() > 1; }))
      leavePlanIn(*Block);
  }

  /// The function that Clang makes of \p Directive's statement.
  void planOutlined(OMPExecutableDirective &Directive) {
    distrustEntryCounter();
    if (Stmt **Block = walkAssociated(Directive))
      leavePlanIn(*Block);
  }

private:
  // Counts.

  CountID add(Count::KindType Kind, uint32_t First = 0, uint32_t Second = 0) {
    Plan.Counts.push_back({Kind, First, Second});
    return Plan.Counts.size() - 1;
  }

  Flow stock(uint32_t Counter) {
    return {add(Count::Stock, Counter), signatureOf(Counter)};
  }

  /// Clang has no counters in the OpenMP regions that it does not outline.
  Flow counterOf(const Stmt &S) {
    std::optional<uint32_t> Counter = Stock.of(&S);
    return Counter ? stock(*Counter) : Flow{Unknown};
  }

  Flow join(Flow A, Flow B) {
    if (A.isDead() || B.isDead())
      return A.isDead() ? B : A;
    if (A.isUnknown() || B.isUnknown())
      return {Unknown};
    return {add(Count::Sum, A.Runs, B.Runs)};
  }

  /// Clang also increments its first counter for each OpenMP loop trip.
  void distrustEntryCounter() {
    Plan.Counts[Plan.Spans.front().Runs].Kind = Count::Entry;
  }

  void goOnWith(Flow Next) {
    ++NumDisturbances;
    Now = Next;
  }

  void interrupt() { goOnWith({Now.isDead() ? Never : Unknown, Now.Formula}); }

  // Probes and spans.

  Stmt *probe(SourceLocation At = {}) {
    Now.Runs = add(Count::Probe);
    return Marks.counting(Now.Runs, At);
  }

  /// Clang may fold the expression away, and then the probe is lost.
  Expr *probeBefore(Expr *E) {
    Now.Runs = add(Count::Probe, LastKnown.Runs);
    return Marks.before(E, Now.Runs);
  }

  void probeAfter(Stmt *&Slot) {
    if (Now.isUnknown())
      Slot = Marks.block({Slot, probe()}, *Slot);
  }

  void leavePlanIn(Stmt *&Slot) {
    SmallVector<Stmt *> Statements{Marks.carrying(Plan)};
    if (auto *Block = dyn_cast<CompoundStmt>(Slot))
      append_range(Statements, Block->body());
    else
      Statements.push_back(Slot);
    Slot = Marks.block(Statements, *Slot);
  }

  std::optional<size_t> addSpan(SourceRange Range,
                                SourceLocation Previous = {}) {
    if (Now.isUnknown() || Range.isInvalid())
      return std::nullopt;
    LastKnown = Now;
    Plan.Spans.push_back({Now.Runs, Now.Formula,
                          Paths.startOf(Range.getBegin()),
                          Paths.extentOf(Range.getEnd()),
                          Paths.extentOf(Previous), /*Brace=*/{}});
    return Plan.Spans.size() - 1;
  }

  std::optional<size_t> addStatement(Stmt &S, SourceLocation Previous) {
    std::optional<size_t> Added =
        addSpan({S.getBeginLoc(), endOf(S)}, Previous);
    if (Added)
      Plan.Spans[*Added].HasLabel =
          isa<LabelStmt, SwitchCase>(withoutAttributes(&S));
    return Added;
  }

  // Statements.

  /// Takes in the jumps to \p S, if it has a label.
  void arriveAt(Stmt &S) {
    if (isa<LabelStmt>(S))
      goOnWith(counterOf(S));
    else if (isa<SwitchCase>(S))
      goOnWith(join(Now, counterOf(S)));
  }

  /// A statement that is not directly in a block.
  void walkBody(Stmt *&Slot, SourceLocation Previous) {
    Stmt *Bare = withoutAttributes(Slot);
    bool HasLabel = isa<LabelStmt, SwitchCase>(Bare);
    arriveAt(*Bare);
    Stmt *Probe =
        Now.isUnknown() && !HasLabel ? probe(Slot->getBeginLoc()) : nullptr;
    addStatement(*Slot, Previous);
    walkStatement(Slot);
    if (Probe)
      Slot = Marks.block({Probe, Slot}, *Slot);
  }

  void walkBlock(Stmt *&Slot) {
    auto &Block = cast<CompoundStmt>(*Slot);
    unsigned OuterCleanups = NumCleanups;
    SmallVector<Stmt *> Statements;
    SourceLocation Previous = Block.getLBracLoc();
    std::optional<size_t> Run; // The span that the last statement is in.
    bool MayExtendRun = false;
    for (Stmt *S : Block.body()) {
      Stmt &Bare = *withoutAttributes(S);
      SourceRange Range{S->getBeginLoc(), endOf(*S)};
      if (Now.isUnknown() && !isa<LabelStmt>(Bare))
        Statements.push_back(probe(Range.getBegin()));
      arriveAt(Bare);
      // Text that is used many times needs the same spans in each use.
      bool IsUnique =
          Range.isValid() && Range.getBegin().isFileID() && !Plan.HasVariants;
      if (Run && MayExtendRun && IsUnique && Plan.Spans[*Run].Runs == Now.Runs)
        Plan.Spans[*Run].Last = Paths.extentOf(Range.getEnd());
      else
        Run = addStatement(*S, Previous);
      MayExtendRun = IsUnique;
      walkStatement(S);
      Statements.push_back(S);
      Previous = Range.getEnd();
    }
    if (Run && !Now.isDead())
      Plan.Spans[*Run].Brace = Paths.extentOf(Block.getRBracLoc());
    leaveScope(OuterCleanups);
    if (!equal(Statements, Block.body()))
      Slot = Marks.block(Statements, Block);
  }

  void leaveScope(unsigned OuterCleanups) {
    if (std::exchange(NumCleanups, OuterCleanups) != OuterCleanups)
      interrupt();
  }

  void walkStatement(Stmt *&Slot) {
    const auto *E = dyn_cast<Expr>(Slot);
    LastInterruption = {};
    walk(Slot);
    if (E && neverReturns(*E))
      Now = {};
  }

  void walkChild(Stmt &Parent, const Stmt *Child) {
    if (Child)
      walk(slotOf(Parent, Child));
  }

  void walk(Stmt *&Slot) {
    Flow Before = Now;
    unsigned Disturbances = NumDisturbances;
    unsigned OuterCleanups = NumCleanups;
    bool IsExpression = isa<Expr>(Slot);
    bool IsScope =
        isa<IfStmt, SwitchStmt, WhileStmt, ForStmt, CXXForRangeStmt>(Slot);
    if (IsExpression)
      walkExpression(Slot);
    else
      walkControl(Slot);
    if (IsScope)
      leaveScope(OuterCleanups);
    if (NumDisturbances == Disturbances)
      Now = Before;
  }

  void walkControl(Stmt *&Slot) {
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
      walkDirective(*Directive);
    else if (isa<BreakStmt, ContinueStmt>(S))
      jump(cast<LoopControlStmt>(S));
    else
      walkSimple(S);
  }

  void walkSimple(Stmt &S) {
    if (auto *Coroutine = dyn_cast<CoroutineBodyStmt>(&S)) {
      interrupt();
      walkChild(S, Coroutine->getBody());
    } else if (auto *Return = dyn_cast<CoreturnStmt>(&S)) {
      walkChild(S, Return->getOperand());
    } else {
      walkOperands(S);
    }
    if (isa<ReturnStmt, CoreturnStmt, GotoStmt, IndirectGotoStmt>(S))
      goOnWith({});
  }

  void walkLabelled(Stmt *&Slot, SourceLocation Label) {
    // A block around a declaration would end its scope.
    if (isa<LabelStmt, SwitchCase>(withoutAttributes(Slot)) ||
        (Now.isUnknown() && !isa<DeclStmt>(Slot)))
      walkBody(Slot, Label);
    else
      walkStatement(Slot);
  }

  void walkDeclarations(DeclStmt &S) {
    for (Decl *D : S.decls()) {
      auto *Variable = dyn_cast<VarDecl>(D);
      if (!Variable)
        continue;
      bool IsStatic = !Variable->hasLocalStorage();
      if (Variable->getType()->isVariablyModifiedType())
        interrupt();
      if (Variable->hasInit() && !Variable->isConstexpr() &&
          !(IsStatic && Variable->hasConstantInitialization())) {
        // Most runs skip a static variable's initialiser.
        if (IsStatic)
          interrupt();
        walk(*Variable->getInitAddress());
        if (IsStatic || isa<DecompositionDecl>(Variable))
          interrupt();
      }
      NumCleanups += Calls.hasCleanup(*Variable);
    }
  }

  void initialize(CXXCtorInitializer *&Member) {
    Stmt *Value = Member->getInit();
    if (!Member->isWritten())
      return walkUnmarked(Value);
    // llvm-cov takes the function's count from its first region.
    bool IsFirst = Member->getSourceOrder() == 0;
    FieldDecl *Field = Member->getMember();
    if (Now.isUnknown() && !IsFirst && Field &&
        !Field->getType()->isArrayType())
      Value = probeBefore(cast<Expr>(Value));
    if (!IsFirst)
      addSpan(Value->getSourceRange());
    LastInterruption = {};
    walk(Value);
    if (Value == Member->getInit())
      return;
    int Order = Member->getSourceOrder();
    Member = new (Context) CXXCtorInitializer(
        Context, Field, Member->getMemberLocation(), Member->getLParenLoc(),
        cast<Expr>(Value), Member->getRParenLoc());
    Member->setSourceOrder(Order);
  }

  /// For code that is written elsewhere, and has no regions here.
  void walkUnmarked(const Stmt *S) {
    if (Calls.mayInterrupt(*S, UseBodies))
      return interrupt();
    for (const Stmt *Child : S->children())
      if (Child)
        walkUnmarked(Child);
  }

  void walkIf(IfStmt &If) {
    walkChild(If, If.getInit());
    walkChild(If, If.getConditionVariableDeclStmt());
    Sides Taken{Now, {}};
    if (!If.isConsteval())
      Taken = walkTest(If, If.getCond());
    else if (If.isNonNegatedConsteval())
      std::swap(Taken.True, Taken.False);

    Stmt *&Then = *std::prev(&*If.child_begin() + range_size(If.children()),
                             If.hasElseStorage() ? 2 : 1);
    Now = Taken.True;
    walkBody(Then, If.getRParenLoc());
    Flow AfterThen = std::exchange(Now, Taken.False);
    if (If.getElse())
      walkBody(*std::next(&Then), If.getElseLoc());

    // A probe in the side that needs it spares the other side one.
    if (If.getElse() && !AfterThen.isUnknown() && !AfterThen.isDead())
      probeAfter(*std::next(&Then));
    std::swap(Now, AfterThen);
    if (!AfterThen.isUnknown() && !AfterThen.isDead())
      probeAfter(Then);
    Now = join(Now, AfterThen);
  }

  /// Leaves in Now what reaches the end of the trip, and returns the breaks.
  Flow walkTrip(Stmt *&Body, SourceLocation Previous, unsigned OuterCleanups) {
    Targets.push_back({/*IsLoop=*/true, OuterCleanups, {}, {}});
    walkBody(Body, Previous);
    leaveScope(OuterCleanups);
    JumpTarget Jumps = Targets.pop_back_val();
    Now = join(Now, Jumps.Continues);
    return Jumps.Breaks;
  }

  /// A loop's end always has a count of its own, as a kill may come first.
  void walkLoop(Stmt &Loop, const Stmt *Body, SourceLocation Parenthesis,
                const Expr *Step, const Stmt *Variable, const Expr *Condition) {
    Flow Trips = counterOf(Loop);
    Flow Entries = std::exchange(Now, Trips);
    Flow Breaks = walkTrip(slotOf(Loop, Body), Parenthesis, NumCleanups);
    if (Step)
      walkOperand(slotOf(Loop, Step));
    Now = join(Entries, Now);
    if (!Condition)
      return goOnWith(Breaks);
    walkChild(Loop, Variable);
    if (Calls.constantValue(*Condition).value_or(false))
      Now = Trips;
    goOnWith(join(walkTest(Loop, Condition).False, Breaks));
  }

  void walkFor(ForStmt &For) {
    walkChild(For, For.getInit());
    walkLoop(For, For.getBody(), For.getRParenLoc(), For.getInc(),
             For.getConditionVariableDeclStmt(), For.getCond());
  }

  void walkRangeFor(CXXForRangeStmt &For) {
    walkChild(For, For.getInit());
    walkChild(For, For.getRangeStmt());
    Sides Taken = countSides(Stock.of(&For), Branch::WhenTrue);
    Now = Taken.True;
    unsigned OuterCleanups = NumCleanups;
    if (const Expr *Element = For.getLoopVariable()->getInit())
      walkUnmarked(Element);
    NumCleanups += Calls.hasCleanup(*For.getLoopVariable());
    Flow Breaks =
        walkTrip(slotOf(For, For.getBody()), For.getRParenLoc(), OuterCleanups);
    goOnWith(join(Taken.False, Breaks));
  }

  void walkDo(DoStmt &Do) {
    std::optional<bool> Repeats = Calls.constantValue(*Do.getCond());
    if (Repeats.value_or(true))
      goOnWith(join(Now, counterOf(Do)));
    Stmt *&Body = slotOf(Do, Do.getBody());
    Targets.push_back({/*IsLoop=*/true, NumCleanups, {}, {}});
    walkBody(Body, Do.getDoLoc());
    // A constant condition can hold no probe.
    if (Repeats)
      probeAfter(Body);
    JumpTarget Jumps = Targets.pop_back_val();
    Now = join(Now, Jumps.Continues);
    Now = join(walkTest(Do, Do.getCond()).False, Jumps.Breaks);
  }

  void jump(const LoopControlStmt &Jump) {
    bool Continues = isa<ContinueStmt>(Jump);
    for (JumpTarget &Target : reverse(Targets)) {
      if (Continues && !Target.IsLoop)
        continue;
      if (Target.NumCleanups != NumCleanups || Jump.hasLabelTarget())
        interrupt();
      Flow &Jumps = Continues ? Target.Continues : Target.Breaks;
      Jumps = join(Jumps, Now);
      // C's `break outer;` may go to any of them.
      if (!Jump.hasLabelTarget())
        break;
    }
    goOnWith({});
  }

  void walkSwitch(SwitchStmt &Switch) {
    walkChild(Switch, Switch.getInit());
    walkChild(Switch, Switch.getConditionVariableDeclStmt());
    addSpan(Switch.getCond()->getSourceRange());
    walkChild(Switch, Switch.getCond());
    countCases(Switch);
    goOnWith({});
    Targets.push_back({/*IsLoop=*/false, NumCleanups, {}, {}});
    Stmt *&Body = slotOf(Switch, Switch.getBody());
    if (isa<CompoundStmt>(Body))
      walk(Body);
    else
      walkBody(Body, Switch.getRParenLoc());
    Targets.pop_back();
    Now = counterOf(Switch);
  }

  /// A case is false when another one is taken, or none.
  void countCases(const SwitchStmt &Switch) {
    SmallVector<uint32_t> Cases;
    bool HasDefault = false;
    for (const SwitchCase *Case = Switch.getSwitchCaseList(); Case;
         Case = Case->getNextSwitchCase()) {
      HasDefault |= isa<DefaultStmt>(Case);
      if (std::optional<uint32_t> Counter = Stock.of(Case))
        Cases.push_back(*Counter);
    }
    if (Cases.empty())
      return;
    sort(Cases);
    Flow Unmatched;
    if (!HasDefault && !Calls.constantValue(*Switch.getCond()))
      Unmatched.Runs = add(Count::Unmatched, Cases.front());

    SmallVector<Flow> Later{Unmatched};
    for (uint32_t Case : reverse(drop_begin(Cases)))
      Later.push_back(join(stock(Case), Later.back()));
    Flow Earlier;
    for (uint32_t Case : Cases) {
      Flow Taken = stock(Case);
      Plan.Branches.push_back({Branch::WhenTrue, Case, Taken.Runs,
                               join(Earlier, Later.pop_back_val()).Runs});
      Earlier = join(Earlier, Taken);
    }
    Plan.Branches.push_back(
        {Branch::AllCases, Cases.back(), Earlier.Runs, Unmatched.Runs});
  }

  void walkTry(CXXTryStmt &Try) {
    walkChild(Try, Try.getTryBlock());
    for (Stmt *Handler : drop_begin(Try.children())) {
      auto &Catch = cast<CXXCatchStmt>(*Handler);
      goOnWith(counterOf(Catch));
      walkBody(*Catch.child_begin(), {});
    }
    // Clang has a counter here, but leaves it out if nothing can throw.
    goOnWith({Unknown});
  }

  // OpenMP.

  void walkDirective(OMPExecutableDirective &Directive) {
    distrustEntryCounter();
    interrupt();
    if (Directive.isStandaloneDirective() || !Directive.hasAssociatedStmt() ||
        isa<OMPAtomicDirective>(Directive))
      return;
    SmallVector<OpenMPDirectiveKind> Outlined;
    if (isa<CapturedStmt>(Directive.getAssociatedStmt()))
      getOpenMPCaptureRegions(Outlined, Directive.getDirectiveKind());
    if (Outlined.empty() || Outlined.back() == llvm::omp::OMPD_unknown)
      walkAssociated(Directive);
    else
      Planner(*Directive.getInnermostCapturedStmt()->getCapturedDecl(), Marks,
              Calls)
          .planOutlined(Directive);
    goOnWith({Unknown});
  }

  /// Returns a statement that Clang emits, if there is one.
  Stmt **walkAssociated(OMPExecutableDirective &Directive) {
    if (auto *Loops = dyn_cast<OMPLoopBasedDirective>(&Directive))
      return isa<OMPLoopDirective>(Loops) ? walkSharedLoops(*Loops) : nullptr;
    if (isa<OMPLoopTransformationDirective>(Directive))
      return nullptr;
    Stmt *&Slot = associatedSlot(Directive);
    if (isa<OMPSectionsDirective, OMPParallelSectionsDirective>(Directive))
      return walkSections(Slot);
    // Clang would use the statement's own counter for the entry too.
    Slot = Marks.block(Slot, *Slot);
    if (isa<CapturedStmt>(Directive.getAssociatedStmt()))
      Directive.getInnermostCapturedStmt()->getCapturedDecl()->setBody(Slot);
    walkBody(Slot, Directive.getEndLoc());
    return &Slot;
  }

  /// Each statement of the block is a section, so no probe can stand between.
  Stmt **walkSections(Stmt *Block) {
    Stmt **Last = nullptr;
    for (Stmt *&Section : Block->children()) {
      auto *Directive = dyn_cast<OMPSectionDirective>(Section);
      Last = Directive ? &associatedSlot(*Directive) : &Section;
      goOnWith({Unknown});
      walkBody(*Last,
               Directive ? Directive->getEndLoc() : Block->getBeginLoc());
    }
    return Last;
  }

  /// Clang emits one loop of its own in the place of a nest. So every level
  /// shows that loop's trips.
  Stmt **walkSharedLoops(OMPLoopBasedDirective &Directive) {
    SmallVector<std::pair<Stmt *, Stmt *>> Nest;
    OMPLoopBasedDirective::doForAllLoops(
        Directive.getRawStmt(), /*TryImperfectlyNestedLoops=*/true,
        Directive.getLoopsNumber(), [&](unsigned, Stmt *Loop) {
          if (auto *For = dyn_cast<ForStmt>(Loop))
            Nest.emplace_back(Loop, For->getBody());
          else if (auto *Range = dyn_cast<CXXForRangeStmt>(Loop))
            Nest.emplace_back(Loop, Range->getBody());
          return false;
        });
    if (Nest.empty() ||
        Nest.front().first != Directive.getRawStmt()->IgnoreContainers())
      return nullptr;
    Flow Entries = Now.isUnknown() ? LastKnown : Now;
    Stmt *&Body = slotOf(*Nest.back().first, Nest.back().second);
    Stmt *Probe = probe(Body->getBeginLoc());
    for (auto [Loop, Inside] : Nest) {
      if (std::optional<uint32_t> Counter = Stock.of(Loop))
        Plan.Branches.push_back(
            {Branch::WhenTrue, *Counter, Now.Runs, Entries.Runs});
      if (auto *For = dyn_cast<ForStmt>(Loop))
        addSpan({For->getCond()->getBeginLoc(), For->getRParenLoc()});
      if (Inside != Body)
        addSpan(Inside->getSourceRange());
    }
    walkTrip(Body, Nest.back().first->getBeginLoc(), NumCleanups);
    Body = Marks.block({Probe, Body}, *Body);
    return &Body;
  }

  // Expressions.

  /// One that has a region of its own.
  void walkOperand(Stmt *&Slot) {
    if (Now.isUnknown())
      Slot = probeBefore(cast<Expr>(Slot));
    addSpan(Slot->getSourceRange());
    LastInterruption = {};
    walk(Slot);
  }

  void walkOperands(Stmt &S) {
    for (Stmt *&Operand : S.children())
      if (Operand)
        walk(Operand);
    noteInterruption(S);
  }

  void noteInterruption(const Stmt &S) {
    if (!Calls.mayInterrupt(S, UseBodies))
      return;
    interrupt();
    LastInterruption = S.getEndLoc();
  }

  /// Whether \p E is a call on a later line than one that it must wait for.
  bool deservesRegion(const Expr &E) {
    if (!Now.isUnknown() || !isa<CallExpr>(E) || LastInterruption.isInvalid() ||
        E.getBeginLoc().isInvalid() || E.getBeginLoc().isMacroID() ||
        Plan.HasVariants)
      return false;
    const SourceManager &Sources = Context.getSourceManager();
    return Sources.getExpansionLineNumber(LastInterruption) <
               Sources.getExpansionLineNumber(E.getBeginLoc()) &&
           Calls.mayInterrupt(E, UseBodies);
  }

  void walkExpression(Stmt *&Slot) {
    auto &E = cast<Expr>(*Slot);
    unsigned Disturbances = NumDisturbances;
    if (!isEvaluated(E, Context))
      return;
    if (deservesRegion(E)) {
      Slot = probeBefore(&E);
      addSpan(E.getSourceRange(), LastInterruption);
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
      planCounts(*Block->getBlockDecl(), Marks, Calls);
    } else if (auto *Generic = dyn_cast<GenericSelectionExpr>(&E)) {
      walkChild(E, Generic->getResultExpr());
    } else if (auto *Chosen = dyn_cast<ChooseExpr>(&E)) {
      walkChild(E, Chosen->getChosenSubExpr());
    } else if (isa<CoroutineSuspendExpr, PseudoObjectExpr>(E)) {
      // The first child is what was written. The others share parts of it.
      walk(*E.child_begin());
      noteInterruption(E);
    } else {
      walkOperands(E);
    }
    if (NumDisturbances != Disturbances &&
        isa<AbstractConditionalOperator, BinaryOperator>(E))
      Now.Runs = Unknown;
  }

  void walkChoice(AbstractConditionalOperator &Choice) {
    if (auto *Short = dyn_cast<BinaryConditionalOperator>(&Choice))
      walkChild(Choice, Short->getCommon());
    Sides Taken = walkTest(Choice, Choice.getCond());
    Now = Taken.True;
    if (isa<ConditionalOperator>(Choice))
      walkOperand(slotOf(Choice, Choice.getTrueExpr()));
    Now = Taken.False;
    walkOperand(slotOf(Choice, Choice.getFalseExpr()));
  }

  /// The condition of a statement or of `?:`, whose true side Clang counts.
  Sides walkTest(Stmt &Parent, const Expr *Condition) {
    std::optional<uint32_t> Counter = Stock.of(&Parent);
    Sides Taken =
        walkCondition(slotOf(Parent, Condition), Counter, Branch::WhenTrue);
    if (!Counter)
      return Taken;
    if (isCompoundCondition(Condition) && !Taken.False.isDead() &&
        !Taken.True.isDead())
      Taken.True = stock(*Counter);
    Taken.True.Formula = signatureOf(*Counter);
    Taken.False.Formula = -signatureOf(*Counter);
    return Taken;
  }

  /// The operand of a condition that is tested first.
  static Stmt *&firstOperand(Stmt *&Slot) {
    auto *Not = dyn_cast<UnaryOperator>(Slot);
    auto *Operator = dyn_cast<BinaryOperator>(Slot);
    if (isa<ParenExpr>(Slot) || (Operator && Operator->isLogicalOp()) ||
        (Not && llvm::is_contained({UO_LNot, UO_Extension}, Not->getOpcode())))
      return firstOperand(*Slot->child_begin());
    return Slot;
  }

  /// \p Counter counts \p Side of the condition, unless that is compound.
  Sides walkCondition(Stmt *&Slot, std::optional<uint32_t> Counter,
                      Branch::CountedSide Side) {
    Stmt *&First = firstOperand(Slot);
    if (Now.isUnknown() && !isCompoundCondition(cast<Expr>(First)) &&
        !Calls.constantValue(cast<Expr>(*First)))
      First = probeBefore(cast<Expr>(First));
    auto *E = cast<Expr>(Slot);
    std::optional<size_t> Span = addSpan(E->getSourceRange());
    if (isCompoundCondition(E))
      return walkCompound(*E->IgnoreParens());

    Flow Before = Now;
    std::optional<bool> Constant = Calls.constantValue(*E);
    walk(Slot);
    if (Constant)
      return *Constant ? Sides{Before, {}} : Sides{{}, Before};
    // Clang would branch from each arm, and not once on the result.
    if (auto *Choice =
            dyn_cast<ConditionalOperator>(cast<Expr>(First)->IgnoreParens()))
      First = ImplicitCastExpr::Create(Context, Choice->getType(), CK_NoOp,
                                       cast<Expr>(First), nullptr,
                                       Choice->getValueKind(), {});
    return countSides(Counter, Side, Span.value_or(0));
  }

  Sides walkCompound(Expr &E) {
    if (auto *Not = dyn_cast<UnaryOperator>(&E)) {
      Sides Inner = walkCompound(*Not->getSubExpr()->IgnoreParens());
      return {Inner.False, Inner.True};
    }
    auto &Operator = cast<BinaryOperator>(E);
    bool IsAnd = Operator.getOpcode() == BO_LAnd;
    Branch::CountedSide Side = IsAnd ? Branch::WhenTrue : Branch::WhenFalse;
    Stmt **Operands = &*Operator.child_begin();
    Sides Left = walkCondition(Operands[0], Stock.of(&E), Side);
    Now = IsAnd ? Left.True : Left.False;
    Sides Right = walkCondition(Operands[1], Stock.of(Operands[1]), Side);
    if (IsAnd)
      return {Right.True, join(Left.False, Right.False)};
    return {join(Left.True, Right.True), Right.False};
  }

  Sides countSides(std::optional<uint32_t> Counter, Branch::CountedSide Side,
                   uint32_t Span = 0) {
    if (!Counter)
      return {{Unknown}, {Unknown}};
    Sides Taken{stock(*Counter),
                {add(Count::OtherSide, *Counter), -signatureOf(*Counter)}};
    if (Side == Branch::WhenFalse)
      std::swap(Taken.True, Taken.False);
    Plan.Branches.push_back(
        {Side, *Counter, Taken.True.Runs, Taken.False.Runs, Span});
    return Taken;
  }

  Decl &Function;
  ASTContext &Context;
  const Probes &Marks;
  Interruptions &Calls;
  const StockCounters Stock;
  const SourcePaths Paths;
  const bool UseBodies;

  CountPlan Plan;
  Flow Now;
  Flow LastKnown;
  /// Code that does not add to it is left as often as it is entered.
  unsigned NumDisturbances = 0;
  /// Of the variables in scope.
  unsigned NumCleanups = 0;
  /// The end of the last call in this statement that may not return.
  SourceLocation LastInterruption;
  SmallVector<JumpTarget> Targets;
};

} // namespace

void planCounts(Decl &Function, const Probes &Marks, Interruptions &Calls) {
  Stmt *Body = Function.getBody();
  Planner(Function, Marks, Calls).planFunction(Body);
  if (auto *Block = dyn_cast<BlockDecl>(&Function))
    Block->setBody(cast<CompoundStmt>(Body));
  else
    cast<FunctionDecl>(Function).setBody(Body);
}

} // namespace xpgo
