//===- FlowEstimate.cpp - Guess the counts that are not known -------------===//
//
// 1. Deduce: a block's count is the sum of the edges on either side of it, so
//    one unknown among them follows from the rest.
// 2. When nothing follows, take the first block in flow order that still has
//    unknown ways out. Share its flow among them: by their blocks' counts if
//    those are known, or else as the compiler expects. Then deduce again.
//
// Each edge is set once, so the cost is O(E).
//
//===----------------------------------------------------------------------===//

#include "Profile/FlowEstimate.h"
#include "Profile/Adjacency.h"
#include "Profile/CountSolver.h"
#include "llvm/ADT/Sequence.h"

using namespace llvm;

namespace xpgo {

static uint64_t toCount(double Value) {
  return static_cast<uint64_t>(
      std::min(Value + 0.5, static_cast<double>(MaxCount)));
}

namespace {

class Estimator {
public:
  Estimator(const FlowGraph &Graph, FlowHints Hints, ArrayRef<double> Expected)
      : Graph(Graph), Links(Graph), Known(std::move(Hints)), Expected(Expected),
        In(Graph.NumBlocks + 1), Out(Graph.NumBlocks + 1) {}

  std::vector<uint64_t> estimate() {
    for (auto [Edge, Count] : zip(Graph.Edges, Known.Edges)) {
      Out[Edge.Source].add(Count);
      In[Edge.Dest].add(Count);
    }
    append_range(Changed, reverse(seq(Graph.NumBlocks)));
    for (uint32_t Block : flowOrder()) {
      deduce();
      guess(Block);
    }
    std::vector<uint64_t> Counts;
    Counts.reserve(Known.Edges.size());
    for (std::optional<uint64_t> Count : Known.Edges)
      Counts.push_back(Count.value_or(0));
    return Counts;
  }

private:
  /// The edges on one side of a block.
  struct Tally {
    uint64_t Sum = 0;
    uint32_t NumUnknown = 0;

    void add(std::optional<uint64_t> Count) {
      Sum = std::min(Sum + Count.value_or(0), MaxCount);
      NumUnknown += !Count;
    }
  };

  void set(uint32_t Index, uint64_t Count) {
    const FlowEdge &Edge = Graph.Edges[Index];
    Known.Edges[Index] = Count;
    for (Tally *Side : {&Out[Edge.Source], &In[Edge.Dest]}) {
      --Side->NumUnknown;
      Side->add(Count);
    }
    for (uint32_t End : {Edge.Source, Edge.Dest})
      if (End != Graph.outside())
        Changed.push_back(End);
  }

  SmallVector<uint32_t> unknownAmong(ArrayRef<uint32_t> Edges) const {
    return to_vector(make_filter_range(
        Edges, [&](uint32_t Edge) { return !Known.Edges[Edge]; }));
  }

  void deduceSide(uint64_t Count, const Tally &Side, ArrayRef<uint32_t> Edges) {
    uint64_t Left = Count - std::min(Count, Side.Sum);
    if (Side.NumUnknown == 1 || (Side.NumUnknown && !Count))
      for (uint32_t Edge : unknownAmong(Edges))
        set(Edge, Left);
  }

  void deduce() {
    while (!Changed.empty()) {
      uint32_t Block = Changed.pop_back_val();
      std::optional<uint64_t> &Count = Known.Blocks[Block];
      if (!Count && !In[Block].NumUnknown)
        Count = In[Block].Sum;
      if (!Count && !Out[Block].NumUnknown && !Links.Out[Block].empty())
        Count = Out[Block].Sum;
      if (Count) {
        deduceSide(*Count, Out[Block], Links.Out[Block]);
        deduceSide(*Count, In[Block], Links.In[Block]);
      }
    }
  }

  /// A loop's header has unknown ways in. It runs as often as expected.
  uint64_t guessCount(uint32_t Block) const {
    double ExpectedOfAll = 0;
    double ExpectedOfKnown = 0;
    for (uint32_t Edge : Links.In[Block]) {
      ExpectedOfAll += Expected[Edge];
      ExpectedOfKnown += Known.Edges[Edge] ? Expected[Edge] : 0;
    }
    return toCount(static_cast<double>(In[Block].Sum) *
                   (ExpectedOfKnown > 0 ? ExpectedOfAll / ExpectedOfKnown : 1));
  }

  /// What the edge's destination has yet to receive, if its count is known.
  std::optional<uint64_t> roomAfter(uint32_t Edge) const {
    uint32_t Dest = Graph.Edges[Edge].Dest;
    if (Dest == Graph.outside() || !Known.Blocks[Dest])
      return std::nullopt;
    return *Known.Blocks[Dest] - std::min(*Known.Blocks[Dest], In[Dest].Sum);
  }

  void guess(uint32_t Block) {
    if (!Out[Block].NumUnknown)
      return;
    if (!Known.Blocks[Block])
      Known.Blocks[Block] = guessCount(Block);
    uint64_t Count = *Known.Blocks[Block];
    auto Left = static_cast<double>(Count - std::min(Count, Out[Block].Sum));

    // Edges with a limit go first, and leave the rest to the others.
    SmallVector<uint32_t> Edges = unknownAmong(Links.Out[Block]);
    stable_sort(Edges, [&](uint32_t First, uint32_t Second) {
      return roomAfter(First).value_or(UINT64_MAX) <
             roomAfter(Second).value_or(UINT64_MAX);
    });
    constexpr double Tiny = 1e-12;
    double Shares = 0;
    for (uint32_t Edge : Edges)
      Shares += Expected[Edge] + Tiny;
    for (uint32_t Edge : Edges) {
      double Share = Expected[Edge] + Tiny;
      uint64_t Taken =
          toCount(Left * std::min(Share / std::max(Shares, Tiny), 1.0));
      if (Edge != Edges.back())
        Taken = std::min(Taken, roomAfter(Edge).value_or(UINT64_MAX));
      set(Edge, Taken);
      Left = std::max(Left - static_cast<double>(Taken), 0.0);
      Shares -= Share;
    }
  }

  /// Reverse post-order: each block after its predecessors, loops aside.
  std::vector<uint32_t> flowOrder() const {
    std::vector<uint32_t> Order;
    std::vector<bool> Seen(Graph.NumBlocks + 1);
    Seen[0] = Seen[Graph.outside()] = true;
    SmallVector<std::pair<uint32_t, uint32_t>> Path{{0, 0}};
    while (!Path.empty()) {
      auto &[Block, Next] = Path.back();
      if (Next == Links.Out[Block].size()) {
        Order.push_back(Path.pop_back_val().first);
        continue;
      }
      uint32_t Dest = Graph.Edges[Links.Out[Block][Next++]].Dest;
      if (!Seen[Dest])
        Path.emplace_back(Dest, 0);
      Seen[Dest] = true;
    }
    std::reverse(Order.begin(), Order.end());
    return Order;
  }

  const FlowGraph &Graph;
  Adjacency Links;
  FlowHints Known;
  ArrayRef<double> Expected;
  std::vector<Tally> In;
  std::vector<Tally> Out;
  SmallVector<uint32_t> Changed;
};

} // namespace

std::vector<uint64_t> estimateFlow(const FlowGraph &Graph, FlowHints Hints,
                                   ArrayRef<double> Expected) {
  return Estimator(Graph, std::move(Hints), Expected).estimate();
}

} // namespace xpgo
