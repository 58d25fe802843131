//===- Account.cpp - How much of the profile applied to one file ----------===//

#include "Use/Account.h"
#include "Diagnostics.h"
#include "SourceFiles.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include <map>

using namespace llvm;

namespace xpgo {

static constexpr const char *RemarkSource = "xpgo-use";
// A loss is worth a warning if it is this much of both.
static constexpr double ShareOfFile = 0.1;
static constexpr double ShareOfProfile = 0.001;
/// A function with less of the profile than one in this many is not hot enough
/// to have its lines' counts recorded.
static constexpr uint64_t MaxListings = 100000;

using Argument = DiagnosticInfoOptimizationBase::Argument;

namespace {

struct Tally {
  uint64_t Functions = 0;
  uint64_t Weight = 0;
  const Match *Heaviest = nullptr;

  void add(const Match &Found) {
    ++Functions;
    Weight = SaturatingAdd(Weight, Found.Weight);
    if (!Heaviest || Found.Weight > Heaviest->Weight)
      Heaviest = &Found;
  }
};

} // namespace

/// `LINE:COUNT` for each line of the function itself that has code. A line with
/// several blocks, such as a loop's first, has the highest of their counts.
static std::string lineCounts(const FunctionFlow &Flow,
                              const FlowCounts &Counts) {
  std::map<unsigned, uint64_t> Own, OnlyInlined;
  for (auto [Block, Count] : zip(Flow.Blocks, Counts.Entered))
    for (const Instruction &I : *Block) {
      const DILocation *Place = I.getDebugLoc().get();
      if (!Place || isa<PHINode>(I) || I.isLifetimeStartOrEnd())
        continue;
      bool IsInlined = Place->getInlinedAt();
      while (Place->getInlinedAt())
        Place = Place->getInlinedAt();
      if (!Place->getLine() ||
          Place->getFilename() != Flow.F.getSubprogram()->getFilename())
        continue;
      // An inlined call was made as often as its first block ran.
      if (IsInlined)
        OnlyInlined.try_emplace(Place->getLine(), Count);
      else
        Own[Place->getLine()] = std::max(Own[Place->getLine()], Count);
    }
  Own.merge(OnlyInlined);
  std::string Text;
  for (auto [Line, Count] : Own)
    Text += (Text.empty() ? "" : " ") + utostr(Line) + ":" + utostr(Count);
  return Text;
}

/// An optimisation record also gets what `xpgo report` needs: the function's
/// file and, \p WithLines, the counts of its lines.
static void remarkOn(const FunctionFlow &Flow, const Match &Found,
                     bool WithLines) {
  const Function &F = Flow.F;
  auto Emit = [&](auto Remark, StringRef Before, StringRef After) {
    Remark << Before
           << Argument("ProfileName", Found.Outcome == Fit::Unknown
                                          ? StringRef(Flow.Name)
                                          : Found.ProfileName)
           << After << " (weight " << Argument("Weight", Found.Weight) << ")";
    if (F.getContext().getLLVMRemarkStreamer()) {
      Remark << DiagnosticInfoOptimizationBase::setExtraArgs()
             << Argument("File", sourceFileOf(F));
      if (WithLines && Found.hasProfile() && F.getSubprogram())
        Remark << Argument("Lines", lineCounts(Flow, Found.Profile.Counts));
    }
    F.getContext().diagnose(Remark);
  };
  if (Found.Outcome == Fit::Exact)
    Emit(OptimizationRemark(RemarkSource, "Exact", &F), "profile applied to '",
         "'");
  else if (Found.Outcome == Fit::Matched)
    Emit(OptimizationRemark(RemarkSource, "Matched", &F), "profile of '",
         "' matched to this function");
  else if (Found.Outcome == Fit::Lost)
    Emit(OptimizationRemarkMissed(RemarkSource, "Lost", &F), "profile of '",
         "' no longer fits this function");
  else
    Emit(OptimizationRemarkAnalysis(RemarkSource, "Unknown", &F), "'",
         "' is not in the profile");
}

/// A program that the training left out has a `main` too, and maybe other names
/// of the trained one. Its profile has not gone stale, and with -Werror a
/// warning would end the build.
static bool isOfAnotherProgram(ArrayRef<FunctionFlow> Flows,
                               const FileMatch &Matches) {
  bool HasSign = false;
  for (auto [Flow, Found] : zip(Flows, Matches.Functions)) {
    // Every program has copies of the same inline functions.
    if (Flow.F.hasComdat() || Flow.F.hasAvailableExternallyLinkage())
      continue;
    if (Found.hasProfile() && Flow.Name != "main")
      return false;
    HasSign |= Found.Outcome == Fit::Unknown ||
               (Flow.Name == "main" && Found.Outcome == Fit::Lost);
  }
  return HasSign && Matches.Departed.empty();
}

void giveAccount(ArrayRef<FunctionFlow> Flows, const FileMatch &Matches,
                 uint64_t TotalWeight, bool IsSecondRound) {
  if (Flows.empty())
    return;
  const Module &M = *Flows.front().F.getParent();
  std::array<Tally, 4> Tallies;
  auto TallyOf = [&](Fit Outcome) -> Tally & {
    return Tallies[static_cast<size_t>(Outcome)];
  };
  for (auto [Flow, Found] : zip(Flows, Matches.Functions)) {
    remarkOn(Flow, Found,
             !IsSecondRound && Found.Weight > TotalWeight / MaxListings);
    TallyOf(Found.Outcome).add(Found);
  }
  // Files in different folders may have one name, so the functions that seem to
  // be gone could be another file's. They get no warning.
  Tally Lost = TallyOf(Fit::Lost);
  for (const Match &Found : Matches.Departed)
    TallyOf(Fit::Lost).add(Found);

  OptimizationRemark Summary(RemarkSource, "Summary", &Flows.front().F);
  Summary << "profile of " << Argument("File", M.getSourceFileName()) << ":";
  double FileWeight = 0;
  for (auto [Label, Total] : zip_first(
           std::array<StringRef, 3>{"Exact", "Matched", "Lost"}, Tallies)) {
    Summary << " " << Argument((Label + "Functions").str(), Total.Functions)
            << " " << Label.lower() << " (weight "
            << Argument((Label + "Weight").str(), Total.Weight) << "),";
    FileWeight += static_cast<double>(Total.Weight);
  }
  M.getContext().diagnose(
      Summary << " "
              << Argument("UnknownFunctions", TallyOf(Fit::Unknown).Functions)
              << " not in the profile");

  if (!Matches.FingerprintProblem.empty())
    reportWarning(M,
                  "xpgo: " + Matches.FingerprintProblem +
                      "; a function with none loses its profile if it changes; "
                      "train again to replace it");
  auto LostWeight = static_cast<double>(Lost.Weight);
  if (Lost.Weight && LostWeight >= ShareOfFile * FileWeight &&
      LostWeight >= ShareOfProfile * static_cast<double>(TotalWeight) &&
      (Lost.Weight == TotalWeight || !isOfAnotherProgram(Flows, Matches)))
    reportWarning(M, "xpgo: the profile no longer fits " +
                         Twine(Lost.Functions) + " function(s) with " +
                         Twine(std::lround(100 * LostWeight / FileWeight)) +
                         "% of this file's weight, such as '" +
                         Lost.Heaviest->ProfileName +
                         "' (hash mismatch); they are compiled without " +
                         (IsSecondRound ? "its second round" : "it") +
                         "; train again to refresh it");
}

} // namespace xpgo
