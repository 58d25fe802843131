//===- UsePass.cpp - Apply a profile to a module --------------------------===//

#include "Use/UsePass.h"
#include "BlockPrints.h"
#include "Diagnostics.h"
#include "Instrument/InstrumentPass.h"
#include "Profile/HotSet.h"
#include "Profile/ProfileFiles.h"
#include "Profile/ProfileVersion.h"
#include "Profile/RemappingFile.h"
#include "Use/Account.h"
#include "Use/Annotate.h"
#include "Use/Untrained.h"
#include "runtime/Format.h"
#include "llvm/Analysis/BlockFrequencyInfo.h"
#include "llvm/Analysis/BranchProbabilityInfo.h"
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

static std::vector<double> expectFlow(const FunctionFlow &Flow,
                                      FunctionAnalysisManager &FAM) {
  auto &Frequencies = FAM.getResult<BlockFrequencyAnalysis>(Flow.F);
  auto &Probabilities = FAM.getResult<BranchProbabilityAnalysis>(Flow.F);
  std::vector<double> Expected;
  for (const FlowEdge &Edge : Flow.Graph.Edges) {
    bool Enters = Edge.Source == Flow.Graph.outside();
    const BasicBlock *Block = Flow.Blocks[Enters ? 0 : Edge.Source];
    BlockFrequency Frequency = Frequencies.getBlockFreq(Block);
    if (!Enters && Edge.Dest != Flow.Graph.outside())
      Frequency *= Probabilities.getEdgeProbability(Block, Edge.Successor);
    Expected.push_back(static_cast<double>(Frequency.getFrequency()));
  }
  return Expected;
}

static std::vector<Subject> subjectsOf(ArrayRef<FunctionFlow> Flows,
                                       FunctionAnalysisManager &FAM) {
  std::vector<Subject> Subjects;
  for (const FunctionFlow &Flow : Flows)
    Subjects.push_back({Flow.Name, Flow.Hash, &Flow.Graph,
                        [&] { return takeFingerprint(Flow); },
                        [&] { return expectFlow(Flow, FAM); }});
  return Subjects;
}

void UsePass::apply(Module &M, const IndexedProfile &Profile,
                    ArrayRef<FunctionFlow> Flows, FileMatch &Matches,
                    ModuleAnalysisManager &MAM) const {
  auto &FAM = MAM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  std::unique_ptr<ProfileSummary> Levelled =
      Config.Tune ? summaryWithoutPeaks(Profile, Config.ContextSensitive)
                  : nullptr;
  M.setProfileSummary(
      (Levelled ? *Levelled : Profile.summary(Config.ContextSensitive))
          .getMD(M.getContext()),
      Config.ContextSensitive ? ProfileSummary::PSK_CSInstr
                              : ProfileSummary::PSK_Instr);
  auto &Hotness = MAM.getResult<ProfileSummaryAnalysis>(M);
  Hotness.refresh();
  // What was not sampled may still have run.
  bool IsPartial = Config.PartialTraining ||
                   any_of(Profile.records(format::SamplesRecordName), weightOf);
  followNewCalls(Flows, Matches);
  for (auto [Flow, Found] : zip(Flows, Matches.Functions)) {
    if (Found.hasProfile() && IsPartial)
      distrustColdness(Flow.Graph, Found,
                       Hotness.getOrCompColdCountThreshold());
    if (Found.hasProfile())
      annotate(Flow, Found.Profile, Hotness, FAM);
    // The switch is process-wide, and LTO back ends share a process.
    if ((!Found.hasProfile() || IsPartial) && !Config.AfterLink)
      sparePresumedCold();
    FAM.invalidate(Flow.F, PreservedAnalyses::none());
  }
}

PreservedAnalyses UsePass::run(Module &M, ModuleAnalysisManager &MAM) {
  auto Profile = openProfile(
      Config.Profile, IndexedProfile::Trust(Config.ProfileChecked),
      [&](const Twine &Message) { reportWarning(M, "xpgo: " + Message); });
  // Clang gives the linker every profile, in case it has a second round.
  if (Profile && Config.ContextSensitive &&
      !Profile->is(InstrProfKind::ContextSensitive))
    return PreservedAnalyses::all();
  if (Error Problem =
          Profile ? checkKind(*Profile, Config.Profile) : Profile.takeError()) {
    reportError(M, toString(std::move(Problem)));
    return PreservedAnalyses::all();
  }
  std::unique_ptr<RemappingFile> Remapping;
  if (!Config.Remapping.empty()) {
    if (Error Problem =
            RemappingFile::open(Config.Remapping).moveInto(Remapping)) {
      reportError(M, toString(std::move(Problem)));
      return PreservedAnalyses::all();
    }
  }
  PlacementStyle Style{Config.ContextSensitive,
                       Profile->is(InstrProfKind::FunctionEntryInstrumentation),
                       Profile->is(LoopEntriesKind)};

  auto &FAM = MAM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  // All of them first: a callee marked cold would move its callers' counters.
  std::vector<FunctionFlow> Flows;
  for (Function &F : M)
    if (isProfiled(F))
      Flows.emplace_back(F, FAM, Style);
  FileMatch Matches = matchProfile(*Profile, M.getSourceFileName(),
                                   subjectsOf(Flows, FAM), Remapping.get());
  ProfileSummary &Summary = Profile->summary(Style.ContextSensitive);
  giveAccount(Flows, Matches, Summary.getTotalCount(), Style.ContextSensitive);
  for (const FunctionFlow &Flow : Flows)
    createPGOFuncNameMetadata(Flow.F, Flow.Name);
  // With a summary, even functions without counts are compiled differently.
  if (any_of(Matches.Functions, std::mem_fn(&Match::hasProfile)) ||
      Flows.empty())
    apply(M, *Profile, Flows, Matches, MAM);
  if (Config.samplesNextProfile())
    instrumentFlows(M, Flows, Matches, Style, Config, FAM);
  return PreservedAnalyses::none();
}

} // namespace xpgo
