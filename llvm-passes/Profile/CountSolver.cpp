//===- CountSolver.cpp - Recover every count from the counters ------------===//
//
// What enters a block leaves it, by an edge or by a leak (a call that does not
// return). In `if (C) f();`, with 10 entries and 3 calls, 7 skip the call.
//
// 1. Give each node its surplus: known flow in, minus known flow out.
// 2. The unknown edges form a forest. A leaf has just one, which must carry
//    its surplus. Take the leaf away, and repeat.
//
// A function that never exits may have taken in flow that went nowhere. That
// is left in its busiest block, where it most likely stopped. The cost is O(E).
//
//===----------------------------------------------------------------------===//

#include "Profile/CountSolver.h"
#include "llvm/ADT/STLExtras.h"
#include <algorithm>

using namespace llvm;

namespace xpgo {
namespace {

/// Holds sums and differences of any 64-bit counts.
using Flow = __int128;

uint64_t clampToCount(Flow Amount) {
  return static_cast<uint64_t>(std::clamp<Flow>(Amount, 0, UINT64_MAX));
}

class Solver {
public:
  Solver(const FlowGraph &Graph, ArrayRef<uint64_t> Counters,
         ArrayRef<uint64_t> Leaks)
      : Graph(Graph), Counters(Counters), Leaks(Leaks),
        Nodes(Graph.NumBlocks + 1), EdgeFlow(Graph.Edges.size()) {}

  FlowCounts solve() {
    addLeaks();
    addKnownEdges();
    peelLeaves();
    return collect();
  }

private:
  struct Node {
    Flow Leaked = 0;
    Flow Surplus = 0;
    uint32_t NumUnknown = 0;
    uint32_t UnknownEdges = 0; ///< XORed, which names the last one left.
  };

  Flow leakCounter(uint32_t Key) const {
    return Leaks.empty() ? 0 : Leaks[Key];
  }

  Flow leakedFrom(uint32_t Segment) const {
    return leakCounter(FlowGraph::keyBefore(Segment)) -
           leakCounter(FlowGraph::keyAfter(Segment));
  }

  void move(uint32_t Source, uint32_t Dest, Flow Amount) {
    Nodes[Source].Surplus -= Amount;
    Nodes[Dest].Surplus += Amount;
  }

  void addLeaks() {
    for (auto [Select, Block] : enumerate(Graph.SelectBlocks))
      Nodes[Block].Leaked += leakedFrom(Graph.segmentBefore(Select));
    for (uint32_t Block = 0; Block < Graph.NumBlocks; ++Block) {
      Nodes[Block].Leaked += leakedFrom(FlowGraph::lastSegment(Block));
      move(Block, Graph.outside(), Nodes[Block].Leaked);
    }
  }

  void addKnownEdges() {
    Flow Busiest = 0;
    for (auto [Index, Edge] : enumerate(Graph.Edges)) {
      if (Edge.Kind == EdgeKind::Derived) {
        for (uint32_t End : {Edge.Source, Edge.Dest}) {
          ++Nodes[End].NumUnknown;
          Nodes[End].UnknownEdges ^= Index;
        }
        continue;
      }
      Flow Amount = Edge.hasCounter() ? Counters[Edge.Counter]
                                      : leakCounter(Graph.keyOfEdge(Index));
      if (Edge.Kind == EdgeKind::AtSource)
        Amount -= Nodes[Edge.Source].Leaked;
      EdgeFlow[Index] = Amount;
      move(Edge.Source, Edge.Dest, Amount);
      if (Amount > Busiest) {
        Busiest = Amount;
        Root = Edge.Dest;
      }
    }
  }

  void peelLeaves() {
    for (uint32_t First = 0; First < Nodes.size(); ++First) {
      uint32_t Leaf = First;
      while (Leaf != Root && Nodes[Leaf].NumUnknown == 1) {
        uint32_t Index = Nodes[Leaf].UnknownEdges;
        const FlowEdge &Edge = Graph.Edges[Index];
        bool Leaves = Edge.Source == Leaf;
        EdgeFlow[Index] = Leaves ? Nodes[Leaf].Surplus : -Nodes[Leaf].Surplus;
        move(Edge.Source, Edge.Dest, EdgeFlow[Index]);
        Nodes[Leaf].NumUnknown = 0;
        Leaf = Leaves ? Edge.Dest : Edge.Source;
        --Nodes[Leaf].NumUnknown;
        Nodes[Leaf].UnknownEdges ^= Index;
      }
    }
  }

  FlowCounts collect() const {
    FlowCounts Counts;
    auto ToCount = [&](Flow Amount) {
      Counts.AddsUp &= Amount >= 0;
      return clampToCount(Amount);
    };

    std::vector<Flow> Running(Nodes.size());
    for (auto [Edge, Amount] : zip(Graph.Edges, EdgeFlow)) {
      Counts.Edges.push_back(ToCount(Amount));
      Running[Edge.Dest] += Amount;
    }
    for (uint32_t Block = 0; Block < Graph.NumBlocks; ++Block) {
      Counts.Entered.push_back(ToCount(Running[Block]));
      Counts.Finished.push_back(ToCount(Running[Block] - Nodes[Block].Leaked));
    }
    for (auto [Select, Block] : enumerate(Graph.SelectBlocks)) {
      Running[Block] -= leakedFrom(Graph.segmentBefore(Select));
      uint64_t True = Counters[Graph.selectCounter(Select)];
      Counts.Selects.push_back({True, clampToCount(Running[Block] - True)});
    }
    return Counts;
  }

  const FlowGraph &Graph;
  ArrayRef<uint64_t> Counters;
  ArrayRef<uint64_t> Leaks;
  std::vector<Node> Nodes;
  std::vector<Flow> EdgeFlow;
  uint32_t Root = 0;
};

} // namespace

FlowCounts solveCounts(const FlowGraph &Graph, ArrayRef<uint64_t> Counters,
                       ArrayRef<uint64_t> Leaks) {
  return Solver(Graph, Counters, Leaks).solve();
}

} // namespace xpgo
