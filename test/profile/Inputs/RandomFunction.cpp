#include "RandomFunction.h"
#include "Profile/Adjacency.h"
#include "llvm/ADT/IntEqClasses.h"
#include "llvm/ADT/Sequence.h"

using namespace llvm;
using namespace xpgo;

/// Few kinds, as in real code, where most blocks have look-alikes.
static BlockPrint randomBlock(Random &Dice) {
  BlockPrint Block;
  Block.Operations = Dice.below(12);
  Block.Callees = Dice.below(3) ? 0 : Dice.below(40);
  return Block;
}

/// Each block can go on to the next, so every walk ends.
static void addEdges(Random &Dice, FlowGraph &Graph) {
  Graph.Edges.push_back({Graph.outside(), 0});
  for (uint32_t Block : seq(Graph.NumBlocks)) {
    SmallVector<uint32_t> Dests{Block + 1};
    uint64_t Extra = Dice.below(20) ? Dice.below(2) : Dice.below(7);
    for (; Extra && Block + 1 < Graph.NumBlocks; --Extra) {
      uint32_t Dest = Dice.below(5) ? Block + 1 + Dice.below(8) : Block - Dice.below(5);
      Dests.push_back(Dest >= 1 && Dest < Graph.NumBlocks ? Dest : Block + 1);
    }
    std::shuffle(Dests.begin(), Dests.end(), Dice.Engine);
    for (auto [Successor, Dest] : enumerate(Dests))
      Graph.Edges.push_back({Block, Dest, static_cast<uint32_t>(Successor)});
  }
}

static void placeCounters(Random &Dice, FlowGraph &Graph) {
  auto Order = to_vector(seq(Graph.Edges.size()));
  std::shuffle(Order.begin(), Order.end(), Dice.Engine);
  IntEqClasses Tree(Graph.NumBlocks + 1);
  Adjacency Links(Graph);
  for (size_t Index : Order) {
    FlowEdge &Edge = Graph.Edges[Index];
    if (Tree.findLeader(Edge.Source) != Tree.findLeader(Edge.Dest)) {
      Tree.join(Edge.Source, Edge.Dest);
    } else if (Edge.Source != Graph.outside() && Links.Out[Edge.Source].size() == 1) {
      Edge.Kind = EdgeKind::AtSource;
    } else {
      Edge.Kind = Dice.below(10) ? EdgeKind::Split : EdgeKind::Uncountable;
    }
    if (Edge.hasCounter())
      Edge.Counter = Graph.NumEdgeCounters++;
  }
}

RandomFunction::RandomFunction(Random &Dice, uint32_t NumBlocks, bool Leaky) {
  FlowGraph &Graph = Print.Graph;
  Graph.NumBlocks = NumBlocks;
  addEdges(Dice, Graph);
  placeCounters(Dice, Graph);
  while (Print.Blocks.size() < NumBlocks)
    Print.Blocks.push_back(randomBlock(Dice));

  Adjacency Links(Graph);
  Truth.Edges.resize(Graph.Edges.size());
  Truth.Entered.resize(NumBlocks);
  Truth.Finished.resize(NumBlocks);
  for (unsigned Walk = 0; Walk < 50; ++Walk) {
    ++Truth.Edges.front();
    for (uint32_t Block = 0; Block != Graph.outside();) {
      ++Truth.Entered[Block];
      if (Leaky && !Dice.below(40))
        break;
      ++Truth.Finished[Block];
      uint32_t Edge = Links.Out[Block][Dice.below(Links.Out[Block].size())];
      ++Truth.Edges[Edge];
      Block = Graph.Edges[Edge].Dest;
    }
  }

  Counters.resize(Graph.numCounters());
  Leaks.resize(Graph.numLeakKeys());
  for (auto [Index, Edge] : enumerate(Graph.Edges))
    (Edge.hasCounter() ? Counters[Edge.Counter] : Leaks[Graph.keyOfEdge(Index)]) =
        Edge.Kind == EdgeKind::AtSource ? Truth.Entered[Edge.Source] : Truth.Edges[Index];
  for (uint32_t Block : seq(NumBlocks)) {
    Leaks[FlowGraph::keyBefore(Block)] = Truth.Entered[Block];
    Leaks[FlowGraph::keyAfter(Block)] = Truth.Finished[Block];
  }
}

Fingerprint RandomFunction::edited(Random &Dice, unsigned NumEdits,
                                   std::vector<uint32_t> &Origins) const {
  const FlowGraph &Old = Print.Graph;
  std::vector<bool> IsEdited(Old.NumBlocks);
  for (; NumEdits && Old.NumBlocks > 1; --NumEdits)
    IsEdited[Dice.below(Old.NumBlocks - 1)] = true;

  // After an edited block come two new ones: `if (new) call();`.
  Fingerprint New;
  std::vector<uint32_t> Numbers;
  Origins.clear();
  for (uint32_t Block : seq(Old.NumBlocks)) {
    Numbers.push_back(New.Blocks.size());
    New.Blocks.push_back(Print.Blocks[Block]);
    Origins.push_back(Block);
    for (unsigned Added = 0; IsEdited[Block] && Added < 2; ++Added) {
      New.Blocks.push_back({static_cast<uint16_t>(100 + Dice.below(100))});
      Origins.push_back(UINT32_MAX);
    }
  }
  Numbers.push_back(New.Graph.NumBlocks = New.Blocks.size());
  for (auto [Index, Edge] : enumerate(Old.Edges)) {
    uint32_t Source = Numbers[Edge.Source];
    bool IsLast = Index + 1 == Old.Edges.size() || Old.Edges[Index + 1].Source != Edge.Source;
    if (!Index || !IsLast || !IsEdited[Edge.Source]) {
      New.Graph.Edges.push_back({Source, Numbers[Edge.Dest], Edge.Successor});
      continue;
    }
    append_range(New.Graph.Edges, ArrayRef<FlowEdge>{{Source, Source + 1, Edge.Successor},
                                                     {Source + 1, Source + 2, 0},
                                                     {Source + 1, Numbers[Edge.Dest], 1},
                                                     {Source + 2, Numbers[Edge.Dest], 0}});
  }
  return New;
}
