//===- FlowGraph.h - A function's control flow, as plain data -------------===//

#ifndef XPGO_PROFILE_FLOWGRAPH_H
#define XPGO_PROFILE_FLOWGRAPH_H

#include <algorithm>
#include <cstdint>
#include <vector>

namespace xpgo {

/// Where an edge's count comes from.
enum class EdgeKind : uint8_t {
  Derived,     ///< In the spanning tree: solved from the other edges.
  AtSource,    ///< Counted at the top of its source, before anything can leak.
  AtDest,      ///< Counted at the top of its destination.
  Split,       ///< Counted in a block of its own.
  Uncountable, ///< Needs a counter but cannot be split: a leak counter has it.
};

struct FlowEdge {
  uint32_t Source = 0;
  uint32_t Dest = 0;
  uint32_t Successor = 0; ///< Its index in the source's terminator.
  EdgeKind Kind = EdgeKind::Derived;
  uint32_t Counter = 0;

  bool hasCounter() const {
    return Kind != EdgeKind::Derived && Kind != EdgeKind::Uncountable;
  }
};

/// Blocks are numbered in function order, so the entry is 0. One more node,
/// outside(), stands for the callers: it leads to the entry, and exits to it.
struct FlowGraph {
  uint32_t NumBlocks = 0;
  uint32_t NumEdgeCounters = 0;
  /// The entry edge, then the others by source and successor.
  std::vector<FlowEdge> Edges;
  std::vector<uint32_t> SelectBlocks; ///< The block of each select, in order.

  uint32_t outside() const { return NumBlocks; }
  uint32_t numSelects() const { return SelectBlocks.size(); }
  uint32_t numCounters() const { return NumEdgeCounters + numSelects(); }
  uint32_t selectCounter(uint32_t Select) const {
    return NumEdgeCounters + Select;
  }

  bool hasSameShape(const FlowGraph &Other) const {
    return SelectBlocks == Other.SelectBlocks &&
           std::equal(Edges.begin(), Edges.end(), Other.Edges.begin(),
                      Other.Edges.end(),
                      [](const FlowEdge &Left, const FlowEdge &Right) {
                        return Left.Source == Right.Source &&
                               Left.Dest == Right.Dest;
                      });
  }
  bool hasSameCounters(const FlowGraph &Other) const {
    return std::equal(
        Edges.begin(), Edges.end(), Other.Edges.begin(), Other.Edges.end(),
        [](const FlowEdge &Left, const FlowEdge &Right) {
          return Left.Kind == Right.Kind && Left.Counter == Right.Counter;
        });
  }

  // Selects cut a block into segments. Flow that leaks from a segment is the
  // difference between two leak counters, before and after its calls. Their
  // keys depend only on what the function's hash covers, so builds that know
  // different things about the callees still add up.
  static uint32_t lastSegment(uint32_t Block) { return Block; }
  uint32_t segmentBefore(uint32_t Select) const { return NumBlocks + Select; }
  static uint32_t keyBefore(uint32_t Segment) { return 2 * Segment; }
  static uint32_t keyAfter(uint32_t Segment) { return 2 * Segment + 1; }
  uint32_t keyOfEdge(uint32_t Edge) const {
    return 2 * (NumBlocks + numSelects()) + Edge;
  }
  uint32_t numLeakKeys() const { return keyOfEdge(Edges.size()); }
};

} // namespace xpgo

#endif
