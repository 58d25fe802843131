//===- Account.cpp - How much of the profile applied to one file ----------===//

#include "Use/Account.h"
#include "Diagnostics.h"

using namespace llvm;

namespace xpgo {

static constexpr const char *PassName = "xpgo-use";
// A loss is worth a warning if it is this much of both.
static constexpr double ShareOfFile = 0.1;
static constexpr double ShareOfProfile = 0.001;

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

static void remarkOn(const Function &F, const Match &Found) {
  auto Emit = [&](auto Remark, StringRef Before, StringRef After) {
    F.getContext().diagnose(
        Remark << Before << Argument("ProfileName", Found.ProfileName) << After
               << " (weight " << Argument("Weight", Found.Weight) << ")");
  };
  if (Found.Outcome == Fit::Exact)
    Emit(OptimizationRemark(PassName, "Exact", &F), "profile applied to '",
         "'");
  else if (Found.Outcome == Fit::Matched)
    Emit(OptimizationRemark(PassName, "Matched", &F), "profile of '",
         "' matched to this function");
  else if (Found.Outcome == Fit::Lost)
    Emit(OptimizationRemarkMissed(PassName, "Lost", &F), "profile of '",
         "' no longer fits this function");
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
    remarkOn(Flow.F, Found);
    TallyOf(Found.Outcome).add(Found);
  }
  // Files in different folders may have one name, so the functions that seem to
  // be gone could be another file's. They get no warning.
  Tally Lost = TallyOf(Fit::Lost);
  for (const Match &Found : Matches.Departed)
    TallyOf(Fit::Lost).add(Found);

  OptimizationRemark Summary(PassName, "Summary", &Flows.front().F);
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
      LostWeight >= ShareOfProfile * static_cast<double>(TotalWeight))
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
