//===- DirectivePlanner.cpp - Follow control through OpenMP regions -------===//

#include "DirectivePlanner.h"
#include "CountPlanner.h"
#include "clang/AST/StmtOpenMP.h"

using namespace clang;

namespace xpgo {
namespace {

/// The statement under an OpenMP directive, and the node that holds it.
Stmt *&associatedSlot(OMPExecutableDirective &Directive) {
  Stmt *Holder = Directive.getAssociatedStmt();
  if (!isa<CapturedStmt>(Holder))
    return slotOf(Directive, Holder);
  // A captured statement follows its captures, where children() stops.
  CapturedStmt *Captured = Directive.getInnermostCapturedStmt();
  return *reinterpret_cast<Stmt **>(Captured->capture_init_end());
}

struct DirectivePlanner {
  explicit DirectivePlanner(CountPlanner &Statements)
      : Statements(Statements), Flows(Statements.flows()) {}

  /// The function that Clang makes of \p Directive's statement.
  void planOutlined(OMPExecutableDirective &Directive) {
    CountPlanner Outlined(
        *Directive.getInnermostCapturedStmt()->getCapturedDecl(), Flows.Marks,
        Flows.Calls);
    Outlined.flows().distrustEntryCounter();
    if (Stmt **Block = DirectivePlanner(Outlined).walkAssociated(Directive))
      Outlined.flows().leavePlanIn(*Block);
  }

  void walkDirective(OMPExecutableDirective &Directive) {
    Flows.distrustEntryCounter();
    Flows.interrupt();
    if (Directive.isStandaloneDirective() || !Directive.hasAssociatedStmt() ||
        isa<OMPAtomicDirective>(Directive))
      return;
    SmallVector<OpenMPDirectiveKind> Outlined;
    if (isa<CapturedStmt>(Directive.getAssociatedStmt()))
      getOpenMPCaptureRegions(Outlined, Directive.getDirectiveKind());
    if (Outlined.empty() || Outlined.back() == llvm::omp::OMPD_unknown)
      walkAssociated(Directive);
    else
      planOutlined(Directive);
    Flows.goOnWith({Unknown});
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
    Slot = Flows.Marks.block(Slot, *Slot);
    if (isa<CapturedStmt>(Directive.getAssociatedStmt()))
      Directive.getInnermostCapturedStmt()->getCapturedDecl()->setBody(Slot);
    Statements.walkBody(Slot, Directive.getEndLoc());
    return &Slot;
  }

  /// Each statement of the block is a section, so no probe can stand between.
  Stmt **walkSections(Stmt *Block) {
    Stmt **Last = nullptr;
    for (Stmt *&Section : Block->children()) {
      auto *Directive = dyn_cast<OMPSectionDirective>(Section);
      Last = Directive ? &associatedSlot(*Directive) : &Section;
      Flows.goOnWith({Unknown});
      Statements.walkBody(*Last, Directive ? Directive->getEndLoc()
                                           : Block->getBeginLoc());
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
    Flow Entries = Flows.Now.isUnknown() ? Flows.LastKnown : Flows.Now;
    Stmt *&Body = slotOf(*Nest.back().first, Nest.back().second);
    Stmt *Probe = Flows.probe(Body->getBeginLoc());
    for (auto [Loop, Inside] : Nest) {
      if (std::optional<uint32_t> Counter = Flows.Stock.of(Loop))
        Flows.Plan.Branches.push_back(
            {Branch::WhenTrue, *Counter, Flows.Now.Runs, Entries.Runs});
      if (auto *For = dyn_cast<ForStmt>(Loop))
        Flows.addSpan({For->getCond()->getBeginLoc(), For->getRParenLoc()});
      if (Inside != Body)
        Flows.addSpan(Inside->getSourceRange());
    }
    Statements.walkTrip(Body, Nest.back().first->getBeginLoc(),
                        Statements.numCleanups());
    Body = Flows.Marks.block({Probe, Body}, *Body);
    return &Body;
  }

  CountPlanner &Statements;
  FlowTracker &Flows;
};

} // namespace

void planDirective(OMPExecutableDirective &Directive,
                   CountPlanner &Statements) {
  DirectivePlanner(Statements).walkDirective(Directive);
}

} // namespace xpgo
