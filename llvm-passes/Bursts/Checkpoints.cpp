//===- Checkpoints.cpp - Choose where a burst may start and end -----------===//
//
// Any choice gives true counts on average, since code is sampled whenever the
// last checkpoint before it was. But each costs time. So a loop gets one only
// if it runs long, and shorter ones are sampled whole, with the code around
// them.
//
//===----------------------------------------------------------------------===//

#include "Bursts/Checkpoints.h"
#include "Bursts/Dispatch.h"
#include "Instrument/PendingCounts.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/BlockFrequencyInfo.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;

namespace xpgo {

// Work is in instructions.
static constexpr double WorkOfCall = 25;
/// A loop that does less at each visit is sampled whole.
static constexpr double MinWorkOfVisit = 2000;
/// Beside a trip that does this much, a countdown costs little.
static constexpr double WorkOfLongTrip = 100;
/// From here on a loop has too few visits to be sampled whole.
static constexpr double WorkOfLongVisit = 200'000;

static bool isCall(const Instruction &I) {
  return isa<CallBase>(I) && !isa<IntrinsicInst>(I) && !isPendingCount(I);
}

static bool isDispatch(const BasicBlock *Block) {
  return isa<IndirectBrInst>(Block->getTerminator());
}

/// A countdown would keep it from being unrolled or vectorised.
static bool isKernel(const Loop &L, ScalarEvolution &Evolution) {
  constexpr unsigned MaxBlocks = 8;
  return L.isInnermost() && L.getNumBlocks() <= MaxBlocks &&
         none_of(L.blocks(),
                 [](BasicBlock *Block) {
                   return any_of(*Block, isCall) ||
                          isa<SwitchInst>(Block->getTerminator());
                 }) &&
         Evolution.hasLoopInvariantBackedgeTakenCount(&L);
}

static bool runsLong(const Loop &L, const BlockFrequencyInfo &Frequencies) {
  auto CountOf = [&](const BasicBlock *Block) {
    return static_cast<double>(
        Frequencies.getBlockProfileCount(Block).value_or(0));
  };
  double Work = 0;
  for (const BasicBlock *Block : L.blocks()) {
    double Count = CountOf(Block);
    for (const Instruction &I : *Block)
      if (!isPendingCount(I) && !isa<PHINode>(I))
        Work += Count * (isCall(I) ? WorkOfCall : 1);
  }
  const BasicBlock *Before = L.getLoopPredecessor();
  double Visits = std::max(Before ? CountOf(Before) : 0, 1.0);
  return Work >= Visits * WorkOfLongVisit ||
         (Work >= Visits * MinWorkOfVisit &&
          Work >= CountOf(L.getHeader()) * WorkOfLongTrip);
}

SmallVector<BasicBlock *> chooseCheckpoints(Function &F,
                                            FunctionAnalysisManager &FAM) {
  auto &Loops = FAM.getResult<LoopAnalysis>(F);
  SmallVector<Loop *> Long;
  for (Loop *L : Loops.getLoopsInPreorder())
    if (isDispatch(L->getHeader()) ||
        ((!F.hasProfileData() ||
          runsLong(*L, FAM.getResult<BlockFrequencyAnalysis>(F))) &&
         !isKernel(*L, FAM.getResult<ScalarEvolutionAnalysis>(F))))
      Long.push_back(L);

  SmallSetVector<BasicBlock *, 8> Chosen;
  SmallSetVector<Edge, 8> Jumps;
  for (BasicBlock &Block : F)
    if (auto *Dispatch = dyn_cast<IndirectBrInst>(Block.getTerminator())) {
      SmallVector<Edge> Own = findInterpretedJumps(*Dispatch, FAM);
      Jumps.insert(Own.begin(), Own.end());
      // Otherwise it ends a burst, since only the originals have addresses.
      if (Own.empty())
        Chosen.insert(succ_begin(&Block), succ_end(&Block));
    }
  auto &Dominators = FAM.getResult<DominatorTreeAnalysis>(F);
  for (auto [From, To] : Jumps)
    Chosen.insert(SplitBlockPredecessors(To, From, "", &Dominators, &Loops));
  for (Loop *L : Long) {
    if (!isDispatch(L->getHeader()) && !L->getHeader()->isEHPad())
      Chosen.insert(L->getHeader());
    // Few of the loop's samples are of a last trip, so what follows it needs
    // its own.
    formDedicatedExitBlocks(L, &Dominators, &Loops,
                            /*MSSAU=*/nullptr, /*PreserveLCSSA=*/false);
    SmallVector<BasicBlock *> Exits;
    L->getUniqueExitBlocks(Exits);
    for (BasicBlock *Exit : Exits)
      if (!Exit->isEHPad() && !isa<UnreachableInst>(Exit->getTerminator()))
        Chosen.insert(Exit);
  }
  return {Chosen.begin(), Chosen.end()};
}

} // namespace xpgo
