//===- SpecializeMemOpsPass.cpp - Version memory operations by size -------===//
//
// If `memcpy(D, S, N)` mostly copies 8 bytes, then
//
//   switch (N) { case 8: memcpy(D, S, 8); break; default: memcpy(D, S, N); }
//
// turns the usual case into a load and a store. Inlining copies a site's
// profile, so its counts are first scaled to the block that it is in now.
//
//===----------------------------------------------------------------------===//

#include "Use/SpecializeMemOpsPass.h"
#include "FunctionFlow.h"
#include "LLVMVersion.h"
#include "llvm/Analysis/BlockFrequencyInfo.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/ProfDataUtils.h"
#include "llvm/ProfileData/InstrProf.h"

using namespace llvm;

namespace xpgo {

static constexpr unsigned MaxVersions = 3;
static constexpr uint64_t MaxSize = 128;
static constexpr double MinCount = 1000;
static constexpr double MinShareOfSize = 0.4;

namespace {

struct Plan {
  CallBase *Call;
  unsigned SizeArgument;
  SmallVector<InstrProfValueData, MaxVersions> Versions = {};
  SmallVector<InstrProfValueData> Others = {};
  uint64_t Remaining = 0;
};

} // namespace

/// The other values each stand for a range of sizes.
static bool isExactSize(uint64_t Size) {
  return Size <= 8 || isPowerOf2_64(Size);
}

static void chooseSizes(Plan &Site, FunctionAnalysisManager &FAM) {
  auto Sizes = getValueProfDataFromInst(*Site.Call, IPVK_MemOPSize, UINT8_MAX,
                                        Site.Remaining);
  if (Sizes.empty() || !Site.Remaining)
    return;
  uint64_t Runs =
      FAM.getResult<BlockFrequencyAnalysis>(*Site.Call->getFunction())
          .getBlockProfileCount(Site.Call->getParent())
          .value_or(Site.Remaining);
  double Scale =
      static_cast<double>(Runs) / static_cast<double>(Site.Remaining);

  for (InstrProfValueData Size : Sizes) {
    auto Count = static_cast<double>(Size.Count);
    auto IsSame = [&](InstrProfValueData Chosen) {
      return Chosen.Value == Size.Value;
    };
    if (Site.Versions.size() < MaxVersions && Size.Value <= MaxSize &&
        isExactSize(Size.Value) && Size.Count <= Site.Remaining &&
        Count * Scale >= MinCount &&
        Count >= MinShareOfSize * static_cast<double>(Site.Remaining) &&
        none_of(Site.Versions, IsSame)) {
      Site.Versions.push_back(Size);
      Site.Remaining -= Size.Count;
    } else {
      Site.Others.push_back(Size);
    }
  }
}

static void specialize(const Plan &Site) {
  CallBase &Call = *Site.Call;
  Value *Size = Call.getArgOperand(Site.SizeArgument);
  BasicBlock *Head = Call.getParent();
  BasicBlock *General = Head->splitBasicBlock(&Call, "memop.general");
  BasicBlock *Done = General->splitBasicBlock(Call.getNextNode(), "memop.done");
  Call.setMetadata(LLVMContext::MD_prof, nullptr);

  IRBuilder<> Builder(&Done->front());
  Builder.SetCurrentDebugLocation(Call.getDebugLoc());
  PHINode *Result = nullptr;
  if (!Call.use_empty()) {
    Result = Builder.CreatePHI(Call.getType(), Site.Versions.size() + 1);
    Call.replaceAllUsesWith(Result);
    Result->addIncoming(&Call, General);
  }

  Head->getTerminator()->eraseFromParent();
  Builder.SetInsertPoint(Head);
  SwitchInst *Switch = Builder.CreateSwitch(Size, General);
  SmallVector<uint64_t> Counts{Site.Remaining};
  for (auto [Bytes, Count] : Site.Versions) {
    auto *Known = ConstantInt::get(cast<IntegerType>(Size->getType()), Bytes);
    Builder.SetInsertPoint(BasicBlock::Create(Call.getContext(),
                                              "memop." + Twine(Bytes),
                                              Head->getParent(), General));
    auto *Version = cast<CallBase>(Builder.Insert(Call.clone()));
    Version->setArgOperand(Site.SizeArgument, Known);
    Builder.CreateBr(Done);
    Switch->addCase(Known, Version->getParent());
    Counts.push_back(Count);
    if (Result)
      Result->addIncoming(Version, Version->getParent());
  }
  setBranchWeights(*Switch, downscaleWeights(Counts), /*IsExpected=*/false);
  if (Site.Remaining)
    annotateValueSite(*Call.getModule(), Call, Site.Others, Site.Remaining,
                      IPVK_MemOPSize, Site.Others.size());

  OptimizationRemarkEmitter(Call.getFunction(), nullptr).emit([&] {
    OptimizationRemark Remark("xpgo-specialize-memops", "Specialized", &Call);
    Remark << "specialised a memory operation for size";
    for (InstrProfValueData Version : Site.Versions)
      Remark << " " << ore::NV("Size", Version.Value);
    return Remark;
  });
}

PreservedAnalyses SpecializeMemOpsPass::run(Function &F,
                                            FunctionAnalysisManager &FAM) {
  if (F.hasOptSize() || F.hasOptNone())
    return PreservedAnalyses::all();
  SmallVector<Plan, 0> Plans;
  for (Instruction &I : instructions(F)) {
    auto *Call = dyn_cast<CallInst>(&I);
    if (!Call || !Call->hasMetadata(LLVMContext::MD_prof) ||
        Call->isMustTailCall())
      continue;
    if (auto Size = inlinableSizeArgument(
            *Call, FAM.getResult<TargetLibraryAnalysis>(F))) {
      Plan Site{Call, *Size};
      chooseSizes(Site, FAM);
      if (!Site.Versions.empty())
        Plans.push_back(std::move(Site));
    }
  }
  for_each(Plans, specialize);
  return Plans.empty() ? PreservedAnalyses::all() : PreservedAnalyses::none();
}

} // namespace xpgo
