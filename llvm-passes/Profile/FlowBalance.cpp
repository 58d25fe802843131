//===- FlowBalance.cpp - Make counts add up, changing them little ---------===//
//
// A block that takes in more than it gives out has a surplus. It can pass that
// to a block with a deficit along any path, raising the edges that it follows
// and lowering those that it goes against.
//
// 1. For each surplus, largest first, find the cheapest such path. An edge
//    costs the fraction by which it would change, so errors go to edges that
//    are hot or were guessed, and an edge that never ran stays at zero.
// 2. Errors are mostly local, so searches are short. They share a budget.
// 3. Send what is left to an exit, or draw it from the entry, along two trees.
//
// The budget makes the cost O(E log E). The price is that the result need not
// be the cheapest of all, which LLVM's applyFlowInference would find.
//
//===----------------------------------------------------------------------===//

#include "Profile/FlowBalance.h"
#include "Profile/Adjacency.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/Support/MathExtras.h"
#include <queue>

using namespace llvm;

namespace xpgo {
namespace {

using Flow = __int128;
constexpr uint32_t NoEdge = UINT32_MAX;

class Balancer {
public:
  Balancer(const FlowGraph &Graph, ArrayRef<EdgeEstimate> Estimates)
      : Graph(Graph), Edges(Graph.Edges), Links(Graph),
        Surplus(Graph.NumBlocks + 1), Visits(Graph.NumBlocks + 1) {
    for (const EdgeEstimate &Estimate : Estimates) {
      Counts.push_back(Estimate.Count);
      Trust.push_back(Estimate.IsMeasured ? 1 : GuessTrust);
    }
  }

  FlowCounts balance() {
    FromEntry = growTree(/*Forwards=*/true);
    for (auto [Edge, Count] : zip(Edges, Counts))
      if (!FromEntry.holds(Edge.Source))
        Count = 0;
    drainDeadEnds();
    for (auto [Edge, Count] : zip(Edges, Counts)) {
      Surplus[Edge.Source] -= Count;
      Surplus[Edge.Dest] += Count;
    }

    auto Nodes = to_vector(seq(Graph.NumBlocks + 1));
    stable_sort(Nodes, [&](uint32_t Left, uint32_t Right) {
      return Surplus[Left] > Surplus[Right];
    });
    Budget = StepsPerEdge * static_cast<int64_t>(Edges.size()) + MinSteps;
    for (uint32_t Node : Nodes)
      while (Surplus[Node] > 0 && passOn(Node)) {
      }
    settleAlongTrees();
    return collect();
  }

private:
  static constexpr double GuessTrust = 0.05;
  static constexpr int64_t StepsPerEdge = 200;
  static constexpr int64_t MinSteps = 100'000;

  /// Rooted outside the function.
  struct Tree {
    std::vector<uint32_t> Order; ///< Parents first.
    std::vector<uint32_t> EdgeToParent;

    bool holds(uint32_t Node) const {
      return Node == Order.front() || EdgeToParent[Node] != NoEdge;
    }
  };

  /// Adds all that \p Start reaches, through the heaviest edges.
  void extend(Tree &Grown, uint32_t Start, bool Forwards) const {
    std::priority_queue<std::pair<Flow, uint32_t>> Frontier;
    auto Reach = [&](uint32_t Node) {
      Grown.Order.push_back(Node);
      for (uint32_t Edge : Forwards ? Links.Out[Node] : Links.In[Node])
        Frontier.emplace(Counts[Edge], Edge);
    };
    for (Reach(Start); !Frontier.empty();) {
      uint32_t Edge = Frontier.top().second;
      Frontier.pop();
      uint32_t Node = Forwards ? Edges[Edge].Dest : Edges[Edge].Source;
      if (Grown.holds(Node))
        continue;
      Grown.EdgeToParent[Node] = Edge;
      Reach(Node);
    }
  }

  Tree growTree(bool Forwards) const {
    Tree Grown{{}, std::vector(Graph.NumBlocks + 1, NoEdge)};
    extend(Grown, Graph.outside(), Forwards);
    return Grown;
  }

  /// Gives each endless loop an edge out, for the flow that stays in it.
  void drainDeadEnds() {
    ToExit = growTree(/*Forwards=*/false);
    for (uint32_t Block : reverse(FromEntry.Order)) {
      if (ToExit.holds(Block))
        continue;
      ToExit.EdgeToParent[Block] = Edges.size();
      extend(ToExit, Block, /*Forwards=*/false);
      Links.Out[Block].push_back(Edges.size());
      Links.In[Graph.outside()].push_back(Edges.size());
      Edges.push_back({Block, Graph.outside()});
      Counts.push_back(0);
      Trust.push_back(0);
    }
  }

  double costOf(uint32_t Edge, Flow Amount, bool Raising) const {
    constexpr double PerStep = 1e-6;
    constexpr double WakingUp = 4;
    auto Count = static_cast<double>(Counts[Edge]);
    auto Change = static_cast<double>(Amount);
    double Fraction =
        Change / (Raising ? Count + Change : std::max(Count, Change));
    return PerStep + Trust[Edge] * (Counts[Edge] ? Fraction : WakingUp);
  }

  /// Dijkstra's search. Returns the nearest node with a deficit.
  std::optional<uint32_t> findDeficit(uint32_t Start) {
    ++Search;
    using Step = std::pair<double, uint32_t>;
    std::priority_queue<Step, std::vector<Step>, std::greater<>> Frontier;
    auto Offer = [&](uint32_t Node, double Cost, uint32_t Edge) {
      if (Visits[Node].Search == Search && Visits[Node].Cost <= Cost)
        return;
      Visits[Node] = {Search, Edge, Cost};
      Frontier.emplace(Cost, Node);
    };
    for (Offer(Start, 0, NoEdge); !Frontier.empty() && Budget > 0;) {
      auto [Cost, Node] = Frontier.top();
      Frontier.pop();
      if (Cost > Visits[Node].Cost)
        continue;
      if (Surplus[Node] < 0)
        return Node;
      for (uint32_t Edge : Links.Out[Node])
        Offer(Edges[Edge].Dest, Cost + costOf(Edge, Surplus[Start], true),
              Edge);
      for (uint32_t Edge : Links.In[Node])
        if (Counts[Edge])
          Offer(Edges[Edge].Source, Cost + costOf(Edge, Surplus[Start], false),
                Edge);
      Budget -= Links.Out[Node].size() + Links.In[Node].size();
    }
    return std::nullopt;
  }

  void change(uint32_t Edge, Flow Amount) {
    Counts[Edge] += Amount;
    Surplus[Edges[Edge].Source] -= Amount;
    Surplus[Edges[Edge].Dest] += Amount;
  }

  bool passOn(uint32_t Start) {
    std::optional<uint32_t> End = findDeficit(Start);
    if (!End)
      return false;
    Flow Amount = std::min(Surplus[Start], -Surplus[*End]);
    SmallVector<std::pair<uint32_t, bool>> Path;
    for (uint32_t Node = *End; Node != Start;) {
      uint32_t Edge = Visits[Node].Edge;
      bool Raising = Edges[Edge].Dest == Node;
      if (!Raising)
        Amount = std::min(Amount, Counts[Edge]);
      Path.emplace_back(Edge, Raising);
      Node = Raising ? Edges[Edge].Source : Edges[Edge].Dest;
    }
    for (auto [Edge, Raising] : Path)
      change(Edge, Raising ? Amount : -Amount);
    return true;
  }

  void settleAlongTrees() {
    for (uint32_t Block : reverse(drop_begin(ToExit.Order)))
      if (Surplus[Block] > 0)
        change(ToExit.EdgeToParent[Block], Surplus[Block]);
    for (uint32_t Block : reverse(drop_begin(FromEntry.Order)))
      if (Surplus[Block] < 0)
        change(FromEntry.EdgeToParent[Block], -Surplus[Block]);
  }

  FlowCounts collect() const {
    FlowCounts Result;
    Result.Entered.resize(Graph.NumBlocks + 1);
    Result.Finished.resize(Graph.NumBlocks + 1);
    for (auto [Edge, Amount] : zip_first(Graph.Edges, Counts)) {
      auto Count = static_cast<uint64_t>(std::min<Flow>(Amount, UINT64_MAX));
      Result.Edges.push_back(Count);
      Result.Entered[Edge.Dest] =
          SaturatingAdd(Result.Entered[Edge.Dest], Count);
      Result.Finished[Edge.Source] =
          SaturatingAdd(Result.Finished[Edge.Source], Count);
    }
    Result.Entered.pop_back();
    Result.Finished.pop_back();
    Result.Selects.resize(Graph.numSelects());
    return Result;
  }

  struct Visit {
    uint32_t Search = 0;
    uint32_t Edge = NoEdge;
    double Cost = 0;
  };

  const FlowGraph &Graph;
  std::vector<FlowEdge> Edges; ///< The graph's, then those out of dead ends.
  Adjacency Links;
  std::vector<Flow> Counts;
  std::vector<double> Trust;
  std::vector<Flow> Surplus;
  Tree FromEntry;
  Tree ToExit;
  std::vector<Visit> Visits;
  uint32_t Search = 0;
  int64_t Budget = 0;
};

} // namespace

FlowCounts balanceFlow(const FlowGraph &Graph,
                       ArrayRef<EdgeEstimate> Estimates) {
  return Balancer(Graph, Estimates).balance();
}

FlowCounts repairCounts(const FlowGraph &Graph, const FlowCounts &Solved) {
  // Known leaks stand as edges out, so that they are not taken for errors.
  FlowGraph Leaky = Graph;
  std::vector<EdgeEstimate> Estimates;
  for (auto [Edge, Count] : zip(Graph.Edges, Solved.Edges))
    Estimates.push_back({Count, Edge.Kind != EdgeKind::Derived});
  for (uint32_t Block : seq(Graph.NumBlocks)) {
    if (Solved.Entered[Block] <= Solved.Finished[Block])
      continue;
    Leaky.Edges.push_back({Block, Graph.outside()});
    Estimates.push_back({Solved.Entered[Block] - Solved.Finished[Block], true});
  }

  FlowCounts Repaired = balanceFlow(Leaky, Estimates);
  for (size_t Leak : seq(Graph.Edges.size(), Leaky.Edges.size()))
    Repaired.Finished[Leaky.Edges[Leak].Source] -= Repaired.Edges[Leak];
  Repaired.Edges.resize(Graph.Edges.size());
  Repaired.Selects = Solved.Selects;
  return Repaired;
}

} // namespace xpgo
