//===- LeakCounters.cpp - Count the calls that do not return --------------===//
//
// The spanning tree rests on the rule that what enters a block leaves it. In
// `f(); if (C) g();`, a longjmp out of f breaks it, and the solver would give
// the lost flow to one of the arms.
//
// 1. Selects cut a block into segments. In each, find the calls that may leak.
// 2. Count before the first of them and after the last. The difference is the
//    leak; it is negative after fork or setjmp.
// 3. Count the edges that stock Clang wants to but cannot split.
//
// One counter would do if the main counters supplied the other. With two, the
// leak record stands alone, so runs without one can be merged in freely.
//
//===----------------------------------------------------------------------===//

#include "Instrument/LeakCounters.h"
#include "Instrument/ReturnAnalysis.h"
#include "runtime/Format.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace xpgo {

/// Blocks after which no branch or counter stands before the exit. A leak there
/// looks like a return, so it needs no counter, and tail calls stay tail calls.
static BitVector findTails(const FlowGraph &Graph) {
  uint32_t NumNodes = Graph.NumBlocks + 1;
  BitVector Observed(NumNodes);
  std::vector<uint32_t> NumSuccessors(NumNodes);
  std::vector<SmallVector<uint32_t, 2>> Predecessors(NumNodes);
  for (uint32_t Block : Graph.SelectBlocks)
    Observed.set(Block);
  for (const FlowEdge &Edge : Graph.Edges) {
    ++NumSuccessors[Edge.Source];
    Predecessors[Edge.Dest].push_back(Edge.Source);
    if (Edge.hasCounter())
      Observed.set(Edge.Kind == EdgeKind::AtDest ? Edge.Dest : Edge.Source);
  }

  BitVector Tails(NumNodes);
  SmallVector<uint32_t> Unobserved{Graph.outside()};
  while (!Unobserved.empty()) {
    for (uint32_t Block : Predecessors[Unobserved.pop_back_val()]) {
      if (Block == Graph.outside() || NumSuccessors[Block] != 1)
        continue;
      Tails.set(Block);
      if (!Observed[Block])
        Unobserved.push_back(Block);
    }
  }
  return Tails;
}

LeakCounters::LeakCounters(const FunctionFlow &Flow,
                           const ReturnAnalysis *Returns)
    : Shape(RecordShape::of(Flow.F,
                            {Flow.Name, format::leakRecordHash(Flow.Hash)})) {
  const FlowGraph &Graph = Flow.Graph;
  BitVector Tails = findTails(Graph);
  uint32_t Select = 0;
  for (auto [Number, Block] : enumerate(Flow.Blocks)) {
    SmallVector<Instruction *> Calls;
    for (Instruction &I : *Block) {
      if (Select < Flow.Selects.size() && &I == Flow.Selects[Select]) {
        surround(Graph.segmentBefore(Select++), Calls);
        Calls.clear();
      } else if (Returns && Returns->mayLeak(I)) {
        Calls.push_back(&I);
      }
    }
    if (!Tails[Number] && !succ_empty(Block))
      surround(FlowGraph::lastSegment(Number), Calls);
  }

  for (auto [Index, Edge] : enumerate(Graph.Edges)) {
    if (Edge.Kind != EdgeKind::Uncountable)
      continue;
    Shape.LeakKeys.push_back(Graph.keyOfEdge(Index));
    UncountableEdges.push_back({Shape.LeakKeys.back(),
                                Flow.Blocks[Edge.Source]->getTerminator(),
                                Edge.Successor});
  }
  sort(Shape.LeakKeys);
  Shape.NumSizeSites = divideCeil(Graph.numLeakKeys(), format::LeakKeysPerSite);
}

void LeakCounters::surround(uint32_t Segment, ArrayRef<Instruction *> Calls) {
  if (Calls.empty())
    return;
  uint32_t Before = FlowGraph::keyBefore(Segment);
  uint32_t After = FlowGraph::keyAfter(Segment);
  append_range(Shape.LeakKeys, ArrayRef{Before, After});
  Points.push_back({Before, Calls.front(), /*After=*/false});

  BasicBlock *Block = Calls.back()->getParent();
  Instruction *Terminator = Block->getTerminator();
  auto *Switch = dyn_cast<SwitchInst>(Terminator);
  bool Suspends =
      Switch && Switch->getCondition() == Calls.back() &&
      isPresplitCoroSuspendExitEdge(*Block, *Switch->getDefaultDest());
  if (Calls.back() != Terminator && !Suspends) {
    Points.push_back({After, Calls.back(), /*After=*/true});
    return;
  }
  // A suspension's default edge leads back to the resumer, not onwards.
  for (uint32_t Successor : seq<uint32_t>(Suspends, succ_size(Block)))
    AfterTerminators.push_back({After, Terminator, Successor});
}

uint32_t LeakCounters::indexOf(uint32_t Key) const {
  return lower_bound(Shape.LeakKeys, Key) - Shape.LeakKeys.begin();
}

/// Counts in each edge's destination, where phis tell which edge was taken.
/// That also works where an edge cannot be split, as into a landing pad.
void LeakCounters::insertCrossings(ArrayRef<Crossing> Crossings,
                                   const MarkerBuilder &Markers) const {
  MapVector<BasicBlock *, DenseMap<BasicBlock *, uint32_t>> Arrivals;
  for (const Crossing &Edge : Crossings)
    Arrivals[Edge.Terminator->getSuccessor(Edge.Successor)].try_emplace(
        Edge.Terminator->getParent(), indexOf(Edge.Key));

  for (auto &[Dest, IndexFrom] : Arrivals) {
    Instruction *Top = &*Dest->getFirstInsertionPt();
    if (BasicBlock *Source = Dest->getUniquePredecessor()) {
      Markers.count(Top, IndexFrom[Source]);
      continue;
    }
    IRBuilder<> Builder(Dest, Dest->begin());
    PHINode *Index = Builder.CreatePHI(Builder.getInt32Ty(), 0);
    PHINode *Step = Builder.CreatePHI(Builder.getInt64Ty(), 0);
    for (BasicBlock *Source : predecessors(Dest)) {
      Index->addIncoming(Builder.getInt32(IndexFrom.lookup(Source)), Source);
      Step->addIncoming(Builder.getInt64(IndexFrom.contains(Source)), Source);
    }
    Markers.count(Top, Index, Step);
  }
}

void LeakCounters::insert(GlobalVariable *Name) const {
  MarkerBuilder Markers(Name, Shape);
  for (const Point &Place : Points)
    Markers.count(Place.After ? Place.Call->getNextNode() : Place.Call,
                  indexOf(Place.Key));
  // Splitting is cheaper than a phi on paths that are not exceptional.
  for (const Crossing &Edge : AfterTerminators)
    SplitCriticalEdge(Edge.Terminator, Edge.Successor);
  insertCrossings(AfterTerminators, Markers);
  insertCrossings(UncountableEdges, Markers);
}

} // namespace xpgo
