//===- FlowTracker.cpp - How often control reaches this point -------------===//

#include "FlowTracker.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclCXX.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace xpgo {

Stmt *&slotOf(Stmt &Parent, const Stmt *Child) {
  return *find(Parent.children(), Child);
}

/// Whether other files may compile \p D too.
static bool isShared(const Decl &D) {
  const auto *Function =
      dyn_cast_or_null<FunctionDecl>(D.getNonClosureContext());
  return !Function ||
         (Function->isExternallyVisible() &&
          (Function->isInlined() || Function->isTemplateInstantiation()));
}

static bool hasVariants(const Decl &D) {
  const auto *Function =
      dyn_cast_or_null<FunctionDecl>(D.getNonClosureContext());
  SourceLocation Body = D.getBody()->getBeginLoc();
  return !Function || Function->isTemplateInstantiation() || Body.isMacroID() ||
         (!Function->isExternallyVisible() &&
          !D.getASTContext().getSourceManager().isInMainFile(Body));
}

static SourceRange rangeOf(const Decl &Function) {
  SourceRange Range = Function.getBody()->getSourceRange();
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(&Function))
    for (const CXXCtorInitializer *Member : Constructor->inits())
      if (Member->getSourceOrder() == 0)
        Range.setBegin(Member->getSourceLocation());
  return Range;
}

FlowTracker::FlowTracker(Decl &Function, const Probes &Marks,
                         Interruptions &Calls)
    : Function(Function), Context(Function.getASTContext()), Marks(Marks),
      Calls(Calls), Stock(Function), Paths(Context, rangeOf(Function)),
      UseBodies(!isShared(Function)) {
  Plan.NumStockCounters = Stock.size();
  Plan.HasVariants = hasVariants(Function);
  Now = stock(0);
  addSpan(rangeOf(Function));
}

CountID FlowTracker::add(Count::KindType Kind, uint32_t First,
                         uint32_t Second) {
  Plan.Counts.push_back({Kind, First, Second});
  return Plan.Counts.size() - 1;
}

Flow FlowTracker::stock(uint32_t Counter) {
  return {add(Count::Stock, Counter), signatureOf(Counter)};
}

Flow FlowTracker::counterOf(const Stmt &S) {
  std::optional<uint32_t> Counter = Stock.of(&S);
  return Counter ? stock(*Counter) : Flow{Unknown};
}

Flow FlowTracker::join(Flow A, Flow B) {
  if (A.isDead() || B.isDead())
    return A.isDead() ? B : A;
  if (A.isUnknown() || B.isUnknown())
    return {Unknown};
  return {add(Count::Sum, A.Runs, B.Runs)};
}

void FlowTracker::distrustEntryCounter() {
  Plan.Counts[Plan.Spans.front().Runs].Kind = Count::Entry;
}

void FlowTracker::goOnWith(Flow Next) {
  ++NumDisturbances;
  Now = Next;
}

void FlowTracker::interrupt() {
  goOnWith({Now.isDead() ? Never : Unknown, Now.Formula});
}

Stmt *FlowTracker::probe(SourceLocation At) {
  Now.Runs = add(Count::Probe);
  return Marks.counting(Now.Runs, At);
}

Expr *FlowTracker::probeBefore(Expr *E) {
  Now.Runs = add(Count::Probe, LastKnown.Runs);
  return Marks.before(E, Now.Runs);
}

void FlowTracker::probeAfter(Stmt *&Slot) {
  if (Now.isUnknown())
    Slot = Marks.block({Slot, probe()}, *Slot);
}

void FlowTracker::leavePlanIn(Stmt *&Slot) {
  SmallVector<Stmt *> Statements{Marks.carrying(Plan)};
  if (auto *Block = dyn_cast<CompoundStmt>(Slot))
    append_range(Statements, Block->body());
  else
    Statements.push_back(Slot);
  Slot = Marks.block(Statements, *Slot);
}

std::optional<size_t> FlowTracker::addSpan(SourceRange Range,
                                           SourceLocation Previous) {
  if (Now.isUnknown() || Range.isInvalid())
    return std::nullopt;
  LastKnown = Now;
  Plan.Spans.push_back({Now.Runs, Now.Formula, Paths.startOf(Range.getBegin()),
                        Paths.extentOf(Range.getEnd()),
                        Paths.extentOf(Previous), /*Brace=*/{}});
  return Plan.Spans.size() - 1;
}

} // namespace xpgo
