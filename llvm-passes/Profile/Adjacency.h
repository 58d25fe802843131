//===- Adjacency.h - The edges into and out of each node ------------------===//

#ifndef XPGO_PROFILE_ADJACENCY_H
#define XPGO_PROFILE_ADJACENCY_H

#include "Profile/FlowGraph.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLExtras.h"

namespace xpgo {

/// Indices into a list of edges, in that list's order.
struct Adjacency {
  Adjacency(uint32_t NumNodes, llvm::ArrayRef<FlowEdge> Edges)
      : In(NumNodes), Out(NumNodes) {
    for (auto [Index, Edge] : llvm::enumerate(Edges)) {
      Out[Edge.Source].push_back(Index);
      In[Edge.Dest].push_back(Index);
    }
  }
  explicit Adjacency(const FlowGraph &Graph)
      : Adjacency(Graph.NumBlocks + 1, Graph.Edges) {}

  std::vector<llvm::SmallVector<uint32_t, 2>> In;
  std::vector<llvm::SmallVector<uint32_t, 2>> Out;
};

} // namespace xpgo

#endif
