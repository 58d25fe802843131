//===- Account.cpp - How much of the profile applied to one file ----------===//

#include "Use/Account.h"
#include "Diagnostics.h"

using namespace llvm;

namespace xpgo {

static constexpr const char *PassName = "xpgo-use";
using Argument = DiagnosticInfoOptimizationBase::Argument;

void Account::note(const Function &F, Fit Outcome, StringRef ProfileName,
                   uint64_t Weight) {
  Tally &Total = Tallies[static_cast<size_t>(Outcome)];
  ++Total.Functions;
  Total.Weight = SaturatingAdd(Total.Weight, Weight);
  if (!First)
    First = &F;

  auto Emit = [&](auto Remark, StringRef Before, StringRef After) {
    M.getContext().diagnose(
        Remark << Before << Argument("ProfileName", ProfileName) << After
               << " (weight " << Argument("Weight", Weight) << ")");
  };
  switch (Outcome) {
  case Fit::Exact:
    return Emit(OptimizationRemark(PassName, "Exact", &F),
                "profile applied to '", "'");
  case Fit::Matched:
    return Emit(OptimizationRemark(PassName, "Matched", &F), "profile of '",
                "' matched to this function");
  case Fit::Lost:
    if (!HeaviestLost || Weight > HeaviestLostWeight) {
      HeaviestLost = &F;
      HeaviestLostWeight = Weight;
    }
    return Emit(OptimizationRemarkMissed(PassName, "Lost", &F), "profile of '",
                "' no longer fits this function");
  }
}

void Account::close() const {
  if (!First)
    return;
  OptimizationRemark Summary(PassName, "Summary", First);
  Summary << "profile of " << Argument("File", M.getSourceFileName());
  for (auto [Label, Total] :
       zip(std::array<StringRef, 3>{"Exact", "Matched", "Lost"}, Tallies))
    Summary << (Label == "Exact" ? ": " : ", ")
            << Argument((Label + "Functions").str(), Total.Functions) << " "
            << Label.lower() << " (weight "
            << Argument((Label + "Weight").str(), Total.Weight) << ")";
  M.getContext().diagnose(Summary);

  if (HeaviestLost)
    reportWarning(M, "xpgo: the profile does not match " +
                         Twine(tally(Fit::Lost).Functions) +
                         " function(s), such as '" + HeaviestLost->getName() +
                         "' (hash mismatch); they are compiled without it; "
                         "train again to refresh it");
}

} // namespace xpgo
