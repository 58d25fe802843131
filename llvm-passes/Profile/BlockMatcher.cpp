//===- BlockMatcher.cpp - Pair a function's blocks with its former ones ---===//
//
// Many blocks look alike: `load; compare; branch` is everywhere. What tells
// them apart is where they stand. So certain pairs come first, and doubtful
// ones are only made beside them.
//
// 1. Hash each block with its neighbours two steps away, then one step, then
//    with its callees alone. Pair blocks whose hash is unique on both sides.
// 2. After each round, spread: pair the look-alike neighbours of each pair.
// 3. Between two pairs that are in order, pair look-alikes as diff would.
// 4. Pair what is left by position alone: blocks that were edited in place.
//
// Each step is linear, but for one O(N log N) search for pairs in order.
//
//===----------------------------------------------------------------------===//

#include "Profile/BlockMatcher.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/Sequence.h"

using namespace llvm;

namespace xpgo {
namespace {

using Hashes = std::vector<uint64_t>;
using BlockList = SmallVector<uint32_t, 4>;

/// One version of the function.
struct Side {
  explicit Side(const Fingerprint &Print)
      : Successors(Print.Graph.NumBlocks), Predecessors(Print.Graph.NumBlocks),
        Partner(Print.Graph.NumBlocks, NoBlock) {
    for (const FlowEdge &Edge : Print.Graph.Edges) {
      if (Edge.Source == Print.Graph.outside() ||
          Edge.Dest == Print.Graph.outside())
        continue;
      Successors[Edge.Source].push_back(Edge.Dest);
      if (Predecessors[Edge.Dest].empty() ||
          Predecessors[Edge.Dest].back() != Edge.Source)
        Predecessors[Edge.Dest].push_back(Edge.Source);
    }
    for (const BlockPrint &Block : Print.Blocks) {
      Own.push_back(Block.hash());
      Callees.push_back(Block.Callees);
    }
    Near = withNeighbours(Own);
    Far = withNeighbours(Near);
  }

  Hashes withNeighbours(const Hashes &Inner) const {
    Hashes Outer(Inner.size());
    for (auto [Block, Hash] : enumerate(Outer)) {
      // A hub, such as a large switch, changes whenever one of its arms does.
      auto Sum = [&](const BlockList &Neighbours) {
        uint64_t Total = 0;
        for (uint32_t Neighbour :
             ArrayRef(Neighbours)
                 .take_front(Neighbours.size() <= MaxNeighbours ? MaxNeighbours
                                                                : 0))
          Total += mixHash(1, Inner[Neighbour]);
        return Total;
      };
      Hash = mixHash(mixHash(Inner[Block], Sum(Successors[Block])),
                     Sum(Predecessors[Block]));
    }
    return Outer;
  }

  bool isFree(uint32_t Block) const { return Partner[Block] == NoBlock; }

  template <typename Range> BlockList freeAmong(const Range &Blocks) const {
    BlockList Free(make_filter_range(
        Blocks, [&](uint32_t Block) { return isFree(Block); }));
    sort(Free);
    Free.erase(llvm::unique(Free), Free.end());
    return Free;
  }

  static constexpr size_t MaxNeighbours = 8;
  std::vector<BlockList> Successors;
  std::vector<BlockList> Predecessors;
  std::vector<uint32_t> Partner;
  Hashes Callees, Own, Near, Far; ///< 0 matches nothing.
};

class Matcher {
public:
  Matcher(const Fingerprint &OldPrint, const Fingerprint &NewPrint)
      : Old(OldPrint), New(NewPrint) {}

  std::vector<uint32_t> match() {
    pair(0, 0);
    for (Hashes Side::*Level : {&Side::Far, &Side::Near, &Side::Callees}) {
      pairUnique(Old.freeAmong(seq<uint32_t>(Old.Own.size())),
                 New.freeAmong(seq<uint32_t>(New.Own.size())), Level);
      spread(&Matcher::pairLookAlikes);
    }
    pairInGaps();
    spread(&Matcher::pairLookAlikes);
    NumSpread = 0;
    spread(&Matcher::pairByPosition);
    return std::move(New.Partner);
  }

private:
  void pair(uint32_t OldBlock, uint32_t NewBlock) {
    if (!Old.isFree(OldBlock) || !New.isFree(NewBlock))
      return;
    Old.Partner[OldBlock] = NewBlock;
    New.Partner[NewBlock] = OldBlock;
    Paired.push_back(NewBlock);
  }

  using Groups = SmallDenseMap<uint64_t, std::pair<BlockList, BlockList>, 8>;

  /// With \p InOrder, equally many look-alikes on each side pair up too.
  void pairUnique(ArrayRef<uint32_t> OldBlocks, ArrayRef<uint32_t> NewBlocks,
                  Hashes Side::*Level, bool InOrder = false) {
    Groups ByHash;
    // Halved, to stay clear of the two keys that DenseMap reserves.
    auto Key = [](uint64_t Hash) { return Hash & (UINT64_MAX >> 1); };
    for (uint32_t Block : OldBlocks)
      if (Old.isFree(Block) && (Old.*Level)[Block])
        ByHash[Key((Old.*Level)[Block])].first.push_back(Block);
    for (uint32_t Block : NewBlocks)
      if (New.isFree(Block))
        if (auto Group = ByHash.find(Key((New.*Level)[Block]));
            Group != ByHash.end())
          Group->second.second.push_back(Block);
    for (uint32_t Block : NewBlocks) {
      auto Group = ByHash.find(Key((New.*Level)[Block]));
      if (Group == ByHash.end())
        continue;
      auto [Before, After] = std::move(Group->second);
      if (Before.size() == After.size() && (InOrder || Before.size() == 1))
        for (auto [OldBlock, NewBlock] : zip(Before, After))
          pair(OldBlock, NewBlock);
    }
  }

  void pairAmong(const BlockList &OldBlocks, const BlockList &NewBlocks) {
    if (OldBlocks.empty() || NewBlocks.empty())
      return;
    for (Hashes Side::*Level :
         {&Side::Far, &Side::Near, &Side::Own, &Side::Callees})
      pairUnique(OldBlocks, NewBlocks, Level, /*InOrder=*/true);
  }

  void pairLookAlikes(uint32_t OldBlock, uint32_t NewBlock) {
    const BlockList &Before = Old.Successors[OldBlock];
    const BlockList &After = New.Successors[NewBlock];
    if (Before.size() == 2 && After.size() == 2)
      for (auto [OldNext, NewNext] : zip(Before, After))
        if (Old.Own[OldNext] == New.Own[NewNext])
          pair(OldNext, NewNext);
    pairAmong(Old.freeAmong(Before), New.freeAmong(After));
    pairAmong(Old.freeAmong(Old.Predecessors[OldBlock]),
              New.freeAmong(New.Predecessors[NewBlock]));
  }

  void pairByPosition(uint32_t OldBlock, uint32_t NewBlock) {
    pairLookAlikes(OldBlock, NewBlock);
    auto PairIfAlike = [&](uint32_t Before, uint32_t After) {
      if (Old.Successors[Before].size() == New.Successors[After].size() ||
          std::min(Old.Successors[Before].size(),
                   New.Successors[After].size()) > 2)
        pair(Before, After);
    };
    auto PairIfAlone = [&](const BlockList &Before, const BlockList &After) {
      BlockList OldFree = Old.freeAmong(Before);
      BlockList NewFree = New.freeAmong(After);
      if (OldFree.size() == 1 && NewFree.size() == 1)
        PairIfAlike(OldFree.front(), NewFree.front());
    };
    const BlockList &Before = Old.Successors[OldBlock];
    const BlockList &After = New.Successors[NewBlock];
    if (Before.size() == After.size()) {
      PairIfAlone(Before, After);
      if (Old.Own[OldBlock] == New.Own[NewBlock])
        for (auto [OldNext, NewNext] : zip(Before, After))
          PairIfAlike(OldNext, NewNext);
    }
    if (Old.Predecessors[OldBlock].size() == New.Predecessors[NewBlock].size())
      PairIfAlone(Old.Predecessors[OldBlock], New.Predecessors[NewBlock]);
  }

  void spread(void (Matcher::*Step)(uint32_t, uint32_t)) {
    while (NumSpread < Paired.size()) {
      uint32_t NewBlock = Paired[NumSpread++];
      (this->*Step)(New.Partner[NewBlock], NewBlock);
    }
  }

  /// The longest run of pairs that stand in the same order on both sides.
  std::vector<uint32_t> pairsInOrder() const {
    std::vector<uint32_t> Ends;
    std::vector<uint32_t> Previous(New.Own.size(), NoBlock);
    for (uint32_t Block : seq<uint32_t>(New.Own.size())) {
      if (New.isFree(Block))
        continue;
      auto Place = partition_point(Ends, [&](uint32_t End) {
        return New.Partner[End] < New.Partner[Block];
      });
      if (Place != Ends.begin())
        Previous[Block] = Place[-1];
      if (Place == Ends.end())
        Ends.push_back(Block);
      else
        *Place = Block;
    }
    std::vector<uint32_t> Run;
    for (uint32_t Block = Ends.back(); Block != NoBlock;
         Block = Previous[Block])
      Run.push_back(Block);
    return Run;
  }

  void pairInGaps() {
    uint32_t OldEnd = Old.Own.size();
    uint32_t NewEnd = New.Own.size();
    for (uint32_t Anchor : pairsInOrder()) {
      pairAmong(Old.freeAmong(seq(New.Partner[Anchor], OldEnd)),
                New.freeAmong(seq(Anchor, NewEnd)));
      OldEnd = New.Partner[Anchor];
      NewEnd = Anchor;
    }
  }

  Side Old;
  Side New;
  std::vector<uint32_t> Paired; ///< Blocks of New, in the order of pairing.
  size_t NumSpread = 0;
};

} // namespace

std::vector<uint32_t> matchBlocks(const Fingerprint &Old,
                                  const Fingerprint &New) {
  return Matcher(Old, New).match();
}

} // namespace xpgo
