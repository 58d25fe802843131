//===- Annotate.cpp - Write a function's counts into its IR ---------------===//

#include "Use/Annotate.h"
#include "Diagnostics.h"
#include "LLVMVersion.h"
#include "llvm/Analysis/BlockFrequencyInfo.h"
#include "llvm/Analysis/ProfileSummaryInfo.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/ProfDataUtils.h"
#include "llvm/Transforms/Utils/MisExpect.h"

using namespace llvm;

namespace xpgo {

static bool isNonZero(uint64_t Count) { return Count != 0; }

static void setWeights(Instruction &I, ArrayRef<uint64_t> Counts) {
  SmallVector<uint32_t> Weights = downscaleWeights(Counts);
  misexpect::checkExpectAnnotations(I, Weights, /*IsFrontend=*/false);
  setBranchWeights(I, Weights, /*IsExpected=*/false);
}

static void annotateBranches(const FunctionFlow &Flow,
                             const FlowCounts &Counts) {
  std::vector<SmallVector<uint64_t, 2>> Taken;
  Taken.reserve(Flow.Blocks.size());
  for (const BasicBlock *Block : Flow.Blocks)
    Taken.emplace_back(succ_size(Block));
  for (auto [Edge, Count] : zip(Flow.Graph.Edges, Counts.Edges))
    if (Edge.Source != Flow.Graph.outside() &&
        Edge.Dest != Flow.Graph.outside())
      Taken[Edge.Source][Edge.Successor] = Count;

  bool LostFlow = false;
  for (auto [Block, Weights, Count] :
       zip(Flow.Blocks, Taken, Counts.Finished)) {
    Instruction *Branch = Block->getTerminator();
    if (Weights.size() < 2 || isa<CatchSwitchInst>(Branch))
      continue;
    if (any_of(Weights, isNonZero))
      setWeights(*Branch, Weights);
    else
      LostFlow |= Count != 0;
  }
  if (LostFlow)
    reportWarning(*Flow.F.getParent(),
                  "Profile in " + Flow.F.getName() +
                      " partially ignored: a branch was reached but none of "
                      "its successors was, as when a function never returns; "
                      "that branch is left unweighted");
}

static void annotateSelects(const FunctionFlow &Flow,
                            const FlowCounts &Counts) {
  for (auto [Select, Count] : zip(Flow.Selects, Counts.Selects))
    if (Count.True || Count.False)
      setWeights(*Select, {Count.True, Count.False});
}

/// Branch weights do not say how flow divides between an irreducible loop's
/// headers. Tail duplication turns the targets of `indirectbr` into such.
static void annotateLoopHeaders(const FunctionFlow &Flow,
                                const FlowCounts &Counts,
                                BlockFrequencyInfo &Frequencies) {
  auto JumpsIndirectly = [](const BasicBlock *Block) {
    return isa<IndirectBrInst>(Block->getTerminator());
  };
  MDBuilder Builder(Flow.F.getContext());
  for (auto [Block, Count] : zip(Flow.Blocks, Counts.Entered))
    if (Frequencies.isIrrLoopHeader(Block) ||
        any_of(predecessors(Block), JumpsIndirectly))
      Block->getTerminator()->setMetadata(
          LLVMContext::MD_irr_loop, Builder.createIrrLoopHeaderWeight(Count));
}

static void annotateSites(ArrayRef<CallBase *> Calls, ArrayRef<ValueSite> Sites,
                          InstrProfValueKind Kind) {
  // Enough for the versions made now, and for a second try under LTO.
  constexpr uint32_t MaxTargets = 6;
  // Short sizes are versioned by the range, which takes the whole histogram.
  uint32_t MaxValues = Kind == IPVK_MemOPSize ? UINT8_MAX : MaxTargets;
  if (Calls.size() != Sites.size())
    return;
  for (auto [Call, Site] : zip(Calls, Sites))
    annotateValueSite(*Call->getModule(), *Call, Site.Values, Site.Total, Kind,
                      MaxValues);
}

void annotate(const FunctionFlow &Flow, const FunctionProfile &Profile,
              const ProfileSummaryInfo &Summary, FunctionAnalysisManager &FAM) {
  Function &F = Flow.F;
  const FlowCounts &Counts = Profile.Counts;
  uint64_t Busiest = *max_element(Counts.Entered);
  // A count of zero would call a function that ran dead.
  uint64_t Entries = std::max<uint64_t>(Counts.Entered.front(), Busiest != 0);
  F.setEntryCount(Entries);
  if (Summary.isHotCount(Entries) && Entries)
    F.addFnAttr(Attribute::InlineHint);
  else if (Summary.isColdCount(Busiest) && !F.hasFnAttribute(Attribute::Hot))
    F.addFnAttr(Attribute::Cold);
  if (!Busiest)
    return;

  annotateLoopHeaders(Flow, Counts, FAM.getResult<BlockFrequencyAnalysis>(F));
  annotateBranches(Flow, Counts);
  annotateSelects(Flow, Counts);
  annotateSites(Flow.IndirectCalls, Profile.CallSites, IPVK_IndirectCallTarget);
  annotateSites(Flow.MemoryOperations, Profile.SizeSites, IPVK_MemOPSize);
}

} // namespace xpgo
