//===- Untrained.cpp - Keep code that training did not see from turning cold =//

#include "Use/Untrained.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/Support/CommandLine.h"

using namespace llvm;

namespace xpgo {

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

void followNewCalls(ArrayRef<FunctionFlow> Flows,
                    MutableArrayRef<Match> Matches) {
  DenseMap<const Function *, uint64_t> Calls;
  for (auto [Flow, Found] : zip(Flows, Matches))
    if (Found.Outcome == Fit::Matched)
      for (auto [Block, Count] :
           zip(Flow.Blocks, Found.Profile.Counts.Finished))
        for (const Instruction &I : *Block)
          if (const auto *Call = dyn_cast<CallBase>(&I); Call && Count)
            Calls[Call->getCalledFunction()] =
                SaturatingAdd(Calls.lookup(Call->getCalledFunction()), Count);

  for (auto [Flow, Found] : zip(Flows, Matches)) {
    uint64_t Expected = Calls.lookup(&Flow.F);
    if (!Found.hasProfile() ||
        Found.Profile.Counts.Entered.front() >= divideCeil(Expected, 2))
      continue;
    if (uint64_t Entries = Found.Profile.Counts.Entered.front())
      scale(Found.Profile,
            static_cast<double>(Expected) / static_cast<double>(Entries));
    else
      Found.Outcome = Fit::Unknown;
  }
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
  cl::Option *Switch =
      cl::getRegisteredOptions().lookup("pgso-cold-code-only-for-instr-pgo");
  if (Switch && !Switch->getNumOccurrences())
    Switch->addOccurrence(0, Switch->ArgStr, "true");
}

} // namespace xpgo
