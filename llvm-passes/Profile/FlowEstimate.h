//===- FlowEstimate.h - Guess the counts that are not known ---------------===//

#ifndef XPGO_PROFILE_FLOWESTIMATE_H
#define XPGO_PROFILE_FLOWESTIMATE_H

#include "Profile/FlowGraph.h"
#include "llvm/ADT/ArrayRef.h"
#include <optional>

namespace xpgo {

/// What is known of a graph's counts. Unknown is not zero.
struct FlowHints {
  explicit FlowHints(const FlowGraph &Graph)
      : Blocks(Graph.NumBlocks), Edges(Graph.Edges.size()) {}

  std::vector<std::optional<uint64_t>> Blocks;
  std::vector<std::optional<uint64_t>> Edges;
};

/// A count for every edge. They need not add up. \p Expected is each edge's
/// frequency by the compiler's heuristics, on any scale.
std::vector<uint64_t> estimateFlow(const FlowGraph &Graph, FlowHints Hints,
                                   llvm::ArrayRef<double> Expected);

} // namespace xpgo

#endif
