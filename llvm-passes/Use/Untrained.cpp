//===- Untrained.cpp - Keep code that training did not see from turning cold =//

#include "Use/Untrained.h"
#include "StockSwitches.h"
#include "llvm/IR/InstrTypes.h"

using namespace llvm;

namespace xpgo {

using Numbering = DenseMap<const Function *, size_t>;

static void scale(FunctionProfile &Profile, double Factor) {
  auto Scale = [&](uint64_t &Count) {
    Count = static_cast<uint64_t>(std::min(static_cast<double>(Count) * Factor,
                                           static_cast<double>(MaxCount)));
  };
  FlowCounts &Counts = Profile.Counts;
  for_each(concat<uint64_t>(Counts.Edges, Counts.Entered, Counts.Finished),
           Scale);
  for (ValueSite &Site :
       concat<ValueSite>(Profile.CallSites, Profile.SizeSites)) {
    Scale(Site.Total);
    for (InstrProfValueData &Value : Site.Values)
      Scale(Value.Count);
  }
}

/// Calls \p Visit with each callee that is defined here, and the caller's
/// block.
template <typename Visitor>
static void forEachCallee(const FunctionFlow &Flow, const Numbering &Numbers,
                          Visitor Visit) {
  for (auto [Number, Block] : enumerate(Flow.Blocks))
    for (const Instruction &I : *Block)
      if (const auto *Call = dyn_cast<CallBase>(&I))
        if (auto Callee = Numbers.find(Call->getCalledFunction());
            Callee != Numbers.end())
          Visit(Callee->second, Number);
}

void followNewCalls(ArrayRef<FunctionFlow> Flows, FileMatch &File) {
  MutableArrayRef<Match> Matches = File.Functions;
  Numbering Numbers;
  for (auto [Number, Flow] : enumerate(Flows))
    Numbers[&Flow.F] = Number;
  std::vector<uint64_t> Calls(Flows.size());
  for (auto [Flow, Found] : zip(Flows, Matches))
    if (Found.Outcome == Fit::Matched)
      forEachCallee(
          Flow, Numbers,
          [&, &Counts = Found.Profile.Counts](size_t Callee, size_t Block) {
            Calls[Callee] =
                SaturatingAdd(Calls[Callee], Counts.Finished[Block]);
          });

  // xpgo's training build has a record for every function, so one without is
  // new.
  SmallVector<size_t> Untrained;
  for (auto [Number, Found] : enumerate(Matches)) {
    if (Found.Outcome == Fit::Unknown &&
        (File.HasFingerprints || Calls[Number]))
      Untrained.push_back(Number);
    if (!Found.hasProfile() ||
        Found.Profile.Counts.Entered.front() >= divideCeil(Calls[Number], 2))
      continue;
    if (uint64_t Entries = Found.Profile.Counts.Entered.front()) {
      scale(Found.Profile,
            static_cast<double>(Calls[Number]) / static_cast<double>(Entries));
    } else {
      Found.Outcome = Fit::Unknown;
      Untrained.push_back(Number);
    }
  }
  // A cold callee would make its callers cold too.
  while (!Untrained.empty())
    forEachCallee(Flows[Untrained.pop_back_val()], Numbers,
                  [&](size_t Callee, size_t) {
                    if (!Matches[Callee].hasProfile() || Matches[Callee].Weight)
                      return;
                    Matches[Callee].Outcome = Fit::Unknown;
                    Untrained.push_back(Callee);
                  });
}

void distrustColdness(const FlowGraph &Graph, Match &Found,
                      uint64_t ColdCount) {
  // Enough to stay above cold through a few more branches, and too little to
  // thin out the path that did run.
  constexpr uint64_t Headroom = 64;
  constexpr uint64_t MaxShare = 16;
  FlowCounts &Counts = Found.Profile.Counts;
  if (*max_element(Counts.Entered) <= ColdCount) {
    Found.Outcome = Fit::Unknown;
    return;
  }
  for (auto [Edge, Count] : drop_begin(zip(Graph.Edges, Counts.Edges)))
    if (!Count)
      Count = std::min(divideCeil(Counts.Finished[Edge.Source], MaxShare),
                       SaturatingMultiply(ColdCount + 1, Headroom));
}

void sparePresumedCold() {
  // The switch has no counterpart in the IR.
  turnOnSwitch("pgso-cold-code-only-for-instr-pgo");
}

} // namespace xpgo
