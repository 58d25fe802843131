//===- BranchHabits.cpp - How branches that look like this one went -------===//

#include "Profile/BranchHabits.h"
#include "Profile/Adjacency.h"
#include "llvm/ADT/Sequence.h"
#include <numeric>

using namespace llvm;

namespace xpgo {

/// Calls \p Visit with each branch's edges and its keys, most telling first.
/// Only what follows a block counts, since inlining changes what precedes it.
template <typename Visitor>
static void forEachBranch(const Fingerprint &Print, Visitor Visit) {
  const FlowGraph &Graph = Print.Graph;
  Adjacency Links(Graph);
  auto Ahead = [&](ArrayRef<uint64_t> Inner, uint32_t Block) {
    uint64_t Hash = 0;
    for (uint32_t Edge : Links.Out[Block])
      Hash = mixHash(Hash + 1, Inner[Graph.Edges[Edge].Dest]);
    return Hash;
  };
  std::vector<uint64_t> Own(Graph.NumBlocks + 1);
  std::vector<uint64_t> Near(Graph.NumBlocks + 1);
  for (auto [Hash, Block] : zip(Own, Print.Blocks))
    Hash = Block.hash();
  for (uint32_t Block : seq(Graph.NumBlocks))
    Near[Block] = mixHash(Own[Block], Ahead(Own, Block));

  for (uint32_t Block : seq(Graph.NumBlocks)) {
    if (Links.Out[Block].size() < 2)
      continue;
    // Inlining merges a callee's entry and its returns with the caller's
    // blocks, so some keys leave out the block itself, or one side.
    ArrayRef<uint32_t> Edges = Links.Out[Block];
    uint64_t Far = Ahead(Near, Block);
    SmallVector<uint64_t, 6> Keys{mixHash(Own[Block], Far), Far, Near[Block]};
    for (auto [Side, Edge] :
         enumerate(Edges.take_front(Edges.size() == 2 ? 2 : 0)))
      if (uint32_t Dest = Graph.Edges[Edge].Dest; Links.Out[Dest].size() > 1)
        Keys.push_back(mixHash(mixHash(Own[Block], Side + 1), Own[Dest]));
    if (Print.Blocks[Block].Callees)
      Keys.push_back(Own[Block]);
    Visit(Edges, Keys);
  }
}

void BranchHabits::learn(const Fingerprint &Print, const FlowCounts &Counts) {
  forEachBranch(Print, [&](ArrayRef<uint32_t> Edges, ArrayRef<uint64_t> Keys) {
    if (all_of(Edges, [&](uint32_t Edge) { return !Counts.Edges[Edge]; }))
      return;
    for (uint64_t Key : Keys)
      for (auto [Sum, Edge] :
           zip(Taken.try_emplace(Key, Edges.size()).first->second, Edges))
        Sum += static_cast<double>(Counts.Edges[Edge]);
  });
}

void BranchHabits::advise(const Fingerprint &Print,
                          MutableArrayRef<double> Expected) const {
  forEachBranch(Print, [&](ArrayRef<uint32_t> Edges, ArrayRef<uint64_t> Keys) {
    const auto *Key =
        find_if(Keys, [&](uint64_t Each) { return Taken.count(Each); });
    if (Key == Keys.end())
      return;
    // A look-alike is no proof that an edge is never taken.
    constexpr double Doubt = 0.005;
    ArrayRef<double> Counts = Taken.at(*Key);
    double All = std::accumulate(Counts.begin(), Counts.end(), 0.0);
    double Frequency = 0;
    for (uint32_t Edge : Edges)
      Frequency += Expected[Edge];
    for (auto [Count, Edge] : zip(Counts, Edges))
      Expected[Edge] =
          Doubt * Expected[Edge] + (1 - Doubt) * Frequency * Count / All;
  });
}

} // namespace xpgo
