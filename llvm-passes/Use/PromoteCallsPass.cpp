//===- PromoteCallsPass.cpp - Call the usual targets directly -------------===//
//
// If `P()` mostly reaches f, then `P == f ? f() : P()` lets the inliner see f.
//
// Targets are taken heaviest first, while each has a large share of the calls
// that remain. The others stay on the call, for LTO to try with more functions
// in view.
//
//===----------------------------------------------------------------------===//

#include "Use/PromoteCallsPass.h"
#include "LLVMVersion.h"
#include "Use/TargetTable.h"
#include "llvm/Analysis/IndirectCallVisitor.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/Analysis/ProfileSummaryInfo.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/ProfDataUtils.h"
#include "llvm/ProfileData/InstrProf.h"
#include "llvm/Transforms/Utils/CallPromotionUtils.h"

using namespace llvm;

namespace xpgo {

static constexpr const char *PassName = "xpgo-promote-calls";
static constexpr unsigned MaxPromotions = 3;
static constexpr double MinShareOfRemaining = 0.3;
static constexpr double MinShareOfAll = 0.05;

/// Null if the call can be made directly.
static const char *obstacle(const CallBase &Call, Function *Target) {
  if (!Target)
    return "it is not declared in this file";
  // LTO leaves such declarations behind when it drops a dead function.
  if (Target->isDeclaration() && Target->use_empty())
    return "it may not be in this program";
  if (Call.getFunctionType() != Target->getFunctionType() ||
      Call.getCallingConv() != Target->getCallingConv())
    return "its signature differs from the call's";
  const char *Reason = nullptr;
  isLegalToPromote(Call, Target, &Reason);
  return Reason;
}

namespace {

class Promoter {
public:
  Promoter(Module &M, const ProfileSummaryInfo &Summary)
      : M(M), Summary(Summary) {}

  bool promote(CallBase &Call) {
    uint64_t Total = 0;
    auto Targets = getValueProfDataFromInst(Call, IPVK_IndirectCallTarget,
                                            UINT8_MAX, Total,
                                            /*GetNoICPValue=*/true);
    // A musttail dispatch is best predicted as it is.
    if (Targets.empty() || Call.isMustTailCall() ||
        (Summary.hasProfileSummary() && !Summary.isHotCount(Total)))
      return false;

    uint64_t Remaining = Total;
    unsigned NumPromoted = 0;
    SmallVector<InstrProfValueData> Others;
    for (InstrProfValueData Target : Targets) {
      auto Share = static_cast<double>(Target.Count);
      if (NumPromoted < MaxPromotions && Target.Value && Target.Count &&
          Target.Count <= Remaining &&
          Share >= MinShareOfRemaining * static_cast<double>(Remaining) &&
          Share >= MinShareOfAll * static_cast<double>(Total) &&
          tryTarget(Call, Target, Remaining)) {
        Remaining -= Target.Count;
        ++NumPromoted;
      } else {
        Others.push_back(Target);
      }
    }
    if (!NumPromoted)
      return false;
    Call.setMetadata(LLVMContext::MD_prof, nullptr);
    if (Remaining)
      annotateValueSite(M, Call, Others, Remaining, IPVK_IndirectCallTarget,
                        Others.size());
    return true;
  }

private:
  bool tryTarget(CallBase &Call, InstrProfValueData Profiled,
                 uint64_t Remaining) {
    if (!Table)
      Table.emplace(M, Summary.hasSampleProfile());
    Function *Target = Table->find(Profiled.Value);
    OptimizationRemarkEmitter Remarks(Call.getFunction(), nullptr);
    if (const char *Reason = obstacle(Call, Target)) {
      Remarks.emit([&] {
        OptimizationRemarkMissed Remark(PassName, "NotPromoted", &Call);
        Remark << "cannot promote a call to ";
        if (Target)
          Remark << ore::NV("Target", Target);
        else
          Remark << "the function with hash "
                 << ore::NV("Hash", Profiled.Value);
        return Remark << ": " << Reason;
      });
      return false;
    }

    MDNode *Weights = MDBuilder(Call.getContext())
                          .createBranchWeights(downscaleWeights(
                              {Profiled.Count, Remaining - Profiled.Count}));
    CallBase &Direct = promoteCallWithIfThenElse(Call, Target, Weights);
    // The sample loader keeps a call's count on the call.
    if (Summary.hasSampleProfile() && isa<CallInst>(Direct))
      setBranchWeights(Direct, downscaleWeights(Profiled.Count),
                       /*IsExpected=*/false);
    Remarks.emit([&] {
      return OptimizationRemark(PassName, "Promoted", &Call)
             << "promoted an indirect call to " << ore::NV("Target", Target)
             << ", which takes " << ore::NV("Count", Profiled.Count) << " of "
             << ore::NV("Total", Remaining) << " calls";
    });
    return true;
  }

  Module &M;
  const ProfileSummaryInfo &Summary;
  std::optional<TargetTable> Table;
};

} // namespace

PreservedAnalyses PromoteCallsPass::run(Module &M, ModuleAnalysisManager &MAM) {
  Promoter Calls(M, MAM.getResult<ProfileSummaryAnalysis>(M));
  bool Changed = false;
  for (Function &F : M)
    if (!F.hasOptNone())
      for (CallBase *Call : findIndirectCalls(F))
        Changed |= Calls.promote(*Call);
  return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}

} // namespace xpgo
