//===- UsePass.cpp - Apply a profile to a module --------------------------===//

#include "Use/UsePass.h"
#include "Diagnostics.h"
#include "Profile/ProfileFiles.h"
#include "Use/Account.h"
#include "Use/Annotate.h"
#include "llvm/Analysis/ProfileSummaryInfo.h"

using namespace llvm;

namespace xpgo {

static Error checkKind(const IndexedProfile &Profile, StringRef Path) {
  if (!Profile.is(InstrProfKind::IRInstrumentation))
    return createStringError(
        "'" + Path +
        "' is a front-end profile; give it to Clang's -fprofile-instr-use");
  if (Profile.is(InstrProfKind::SingleByteCoverage |
                 InstrProfKind::FunctionEntryOnly))
    return createStringError("'" + Path +
                             "' records coverage, not counts; train again "
                             "with plain -fprofile-generate");
  return Error::success();
}

PreservedAnalyses UsePass::run(Module &M, ModuleAnalysisManager &MAM) {
  auto Profile = openProfile(
      Config.Profile, IndexedProfile::Trust(Config.ProfileChecked),
      [&](const Twine &Message) { reportWarning(M, "xpgo: " + Message); });
  if (Error Problem =
          Profile ? checkKind(*Profile, Config.Profile) : Profile.takeError()) {
    reportError(M, toString(std::move(Problem)));
    return PreservedAnalyses::all();
  }
  PlacementStyle Style{Config.ContextSensitive,
                       Profile->is(InstrProfKind::FunctionEntryInstrumentation),
                       Profile->is(InstrProfKind::LoopEntriesInstrumentation)};
  if (Style.ContextSensitive && !Profile->is(InstrProfKind::ContextSensitive))
    return PreservedAnalyses::all();

  M.setProfileSummary(
      Profile->summary(Style.ContextSensitive).getMD(M.getContext()),
      Style.ContextSensitive ? ProfileSummary::PSK_CSInstr
                             : ProfileSummary::PSK_Instr);
  auto &Summary = MAM.getResult<ProfileSummaryAnalysis>(M);
  Summary.refresh();

  auto &FAM = MAM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  Account Applied(M);
  for (Function &F : M) {
    if (!isProfiled(F))
      continue;
    auto Records = Profile->records(getIRPGOFuncName(F));
    if (Records.empty())
      continue;
    FunctionFlow Flow(F, FAM, Style);
    createPGOFuncNameMetadata(F, Flow.Name);
    if (auto Solved = solveProfile(Records, Flow.Hash, Flow.Graph)) {
      annotate(Flow, *Solved, Summary, FAM);
      Applied.note(F, Fit::Exact, Flow.Name,
                   weightOf(*findRecord(Records, Flow.Hash)));
    } else {
      Applied.note(F, Fit::Lost, Flow.Name, weightOf(Records.front()));
    }
    FAM.invalidate(F, PreservedAnalyses::none());
  }
  Applied.close();
  return PreservedAnalyses::none();
}

} // namespace xpgo
