//===- ProfileTransfer.cpp - Carry a profile over to a changed function ---===//

#include "Profile/ProfileTransfer.h"
#include "Profile/Adjacency.h"
#include "Profile/FlowBalance.h"
#include "Profile/FlowEstimate.h"
#include "llvm/ADT/Sequence.h"
#include <cmath>

using namespace llvm;

namespace xpgo {

ProfileTransfer::ProfileTransfer(const Fingerprint &Old, const Fingerprint &New)
    : Old(Old), New(New) {
  std::vector<uint32_t> InPlace;
  if (Old.Graph.hasSameShape(New.Graph))
    append_range(InPlace, seq(New.Graph.NumBlocks));
  auto NumAlike = [&](ArrayRef<uint32_t> Partners) {
    return count_if(zip(New.Blocks, Partners), [&](auto Pair) {
      auto [Block, Partner] = Pair;
      return Partner != NoBlock && Block.hash() == Old.Blocks[Partner].hash();
    });
  };
  if (NumAlike(InPlace) != New.Graph.NumBlocks)
    OldBlocks = matchBlocks(Old, New);
  // Swapping the arms of an `if` keeps the shape, but not what is where.
  IsInPlace = !InPlace.empty() && NumAlike(InPlace) >= NumAlike(OldBlocks);
  if (IsInPlace)
    OldBlocks = std::move(InPlace);
}

double ProfileTransfer::similarity(const FunctionProfile &Profile) const {
  auto Importance = [&](uint32_t OldBlock) {
    return 1 +
           std::log2(1 + static_cast<double>(Profile.Counts.Entered[OldBlock]));
  };
  double All = 0;
  for (uint32_t Block : seq(Old.Graph.NumBlocks))
    All += Importance(Block);
  double Kept = 0;
  for (auto [Now, OldBlock] : zip(New.Blocks, OldBlocks)) {
    if (OldBlock == NoBlock) {
      ++All;
      continue;
    }
    const BlockPrint &Then = Old.Blocks[OldBlock];
    double Likeness = Now.Operations == Then.Operations ? 0.6 : 0.2;
    if (Now.Callees == Then.Callees &&
        (Now.Callees || Now.Operations == Then.Operations))
      Likeness += 0.4;
    Kept += Likeness * Importance(OldBlock);
  }
  return Kept / All;
}

FlowCounts ProfileTransfer::transferFlow(const FunctionProfile &Profile,
                                         ArrayRef<double> Expected) const {
  Adjacency OldLinks(Old.Graph);
  Adjacency NewLinks(New.Graph);
  FlowHints Hints(New.Graph);
  Hints.Edges.front() = Profile.Counts.Edges.front();
  for (auto [Block, OldBlock] : enumerate(OldBlocks)) {
    if (OldBlock == NoBlock)
      continue;
    Hints.Blocks[Block] = Profile.Counts.Entered[OldBlock];
    // If it has gained a branch, its old edge says nothing of the new ones.
    ArrayRef<uint32_t> Before = OldLinks.Out[OldBlock];
    ArrayRef<uint32_t> After = NewLinks.Out[Block];
    if (After.size() < 2 || Before.size() < 2)
      continue;
    SmallDenseMap<uint32_t, SmallVector<uint64_t, 1>> CountsTo;
    for (uint32_t Edge : reverse(Before))
      CountsTo[Old.Graph.Edges[Edge].Dest].push_back(
          Profile.Counts.Edges[Edge]);
    SmallDenseMap<uint32_t, uint32_t> NumLeft;
    for (uint32_t Edge : After)
      ++NumLeft[New.Graph.Edges[Edge].Dest];
    for (uint32_t Edge : After) {
      uint32_t Dest = New.Graph.Edges[Edge].Dest;
      auto Found = OldBlocks[Dest] == NoBlock ? CountsTo.end()
                                              : CountsTo.find(OldBlocks[Dest]);
      if (Found == CountsTo.end())
        continue;
      // Of several cases with one block, the last takes all that is left.
      uint64_t Count = Found->second.empty() ? 0 : Found->second.pop_back_val();
      if (!--NumLeft[Dest])
        for (uint64_t More : Found->second)
          Count = SaturatingAdd(Count, More);
      Hints.Edges[Edge] = std::min(Count, MaxCount);
    }
    // The same test still goes the same ways, wherever they lead now.
    if (Before.size() == 2 && After.size() == 2 && !Hints.Edges[After[0]] &&
        !Hints.Edges[After[1]] && Old.Blocks[OldBlock] == New.Blocks[Block])
      for (auto [OldEdge, Edge] : zip(Before, After))
        Hints.Edges[Edge] = std::min(Profile.Counts.Edges[OldEdge], MaxCount);
  }
  for (std::optional<uint64_t> &Count : Hints.Blocks)
    if (Count)
      Count = std::min(*Count, MaxCount);

  std::vector<EdgeEstimate> Estimates;
  for (auto [Count, Hint] :
       zip(estimateFlow(New.Graph, Hints, Expected), Hints.Edges))
    Estimates.push_back({Count, Hint.has_value()});
  return balanceFlow(New.Graph, Estimates);
}

/// How many sites of one kind each block has.
using SitesOfBlocks = std::vector<uint32_t>;

/// Sites follow their blocks. If as many are left over on each side, they
/// follow their order.
template <typename Site>
static std::vector<Site>
transferSites(ArrayRef<Site> Sites, const SitesOfBlocks &Before,
              const SitesOfBlocks &After, ArrayRef<uint32_t> OldBlocks) {
  std::vector<size_t> Starts{0};
  for (uint32_t Count : Before)
    Starts.push_back(Starts.back() + Count);
  std::vector<Site> Result;
  std::vector<bool> IsTaken(Sites.size());
  SmallVector<size_t> Empty;
  bool Fits = Starts.back() == Sites.size();
  for (auto [Count, OldBlock] : zip(After, OldBlocks)) {
    for (uint32_t Index : seq(Count)) {
      if (Fits && OldBlock != NoBlock && Before[OldBlock] == Count) {
        IsTaken[Starts[OldBlock] + Index] = true;
        Result.push_back(Sites[Starts[OldBlock] + Index]);
      } else {
        Empty.push_back(Result.size());
        Result.emplace_back();
      }
    }
  }
  auto Left = to_vector(make_filter_range(
      seq(Sites.size()), [&](size_t Index) { return !IsTaken[Index]; }));
  if (Left.size() == Empty.size())
    for (auto [To, From] : zip(Empty, Left))
      Result[To] = Sites[From];
  return Result;
}

static SitesOfBlocks sitesIn(const Fingerprint &Print,
                             uint32_t BlockPrint::*Kind) {
  SitesOfBlocks Counts;
  for (const BlockPrint &Block : Print.Blocks)
    Counts.push_back(Block.*Kind);
  return Counts;
}

static SitesOfBlocks selectsIn(const FlowGraph &Graph) {
  SitesOfBlocks Counts(Graph.NumBlocks);
  for (uint32_t Block : Graph.SelectBlocks)
    ++Counts[Block];
  return Counts;
}

FunctionProfile ProfileTransfer::apply(const FunctionProfile &Profile,
                                       ArrayRef<double> Expected) const {
  auto Transfer = [&](ArrayRef<ValueSite> Sites, uint32_t BlockPrint::*Kind) {
    return transferSites(Sites, sitesIn(Old, Kind), sitesIn(New, Kind),
                         OldBlocks);
  };
  FunctionProfile Result{
      IsInPlace ? Profile.Counts : transferFlow(Profile, Expected),
      Transfer(Profile.CallSites, &BlockPrint::NumCallSites),
      Transfer(Profile.SizeSites, &BlockPrint::NumSizeSites)};
  Result.Counts.Selects =
      transferSites(ArrayRef(Profile.Counts.Selects), selectsIn(Old.Graph),
                    selectsIn(New.Graph), OldBlocks);
  return Result;
}

} // namespace xpgo
