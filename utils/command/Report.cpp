//===- Report.cpp - What a profile holds, and how much of it applied ------===//

#include "Report.h"
#include "Messages.h"
#include "Profile/FunctionNames.h"
#include "Profile/FunctionProfile.h"
#include "Profile/ProfileFiles.h"
#include "llvm/Demangle/Demangle.h"

using namespace llvm;

namespace xpgo {

static std::string readableName(StringRef ProfileName) {
  StringRef Symbol = splitPath(ProfileName).second;
  return demangle(Symbol.split(".__uniq.").first.split(".llvm.").first);
}

/// Returns the claims that name no record of \p Profile.
static auto addRows(const IndexedProfile &Profile, const Remarks &Said,
                    Report &Account) {
  auto Strays = Said.Fits;
  for (StringRef Name : Profile.names())
    for (const NamedInstrProfRecord &Record : Profile.records(Name)) {
      FunctionRow Row{Name.str(), readableName(Name),
                      splitPath(Name).first.str(), weightOf(Record)};
      // A record that no file claims is lost too, or is another program's.
      if (auto Claim = Said.Fits.find({Remarks::spelling(Name), Row.Weight});
          Claim != Said.Fits.end()) {
        Row.Outcome = Claim->second;
        Strays.erase(Claim->first);
      } else if (Said.IsPartial) {
        continue;
      }
      // Companion records weigh nothing. The second round's count the same
      // work again.
      if (!Row.Weight || (Profile.is(InstrProfKind::ContextSensitive) &&
                          NamedInstrProfRecord::hasCSFlagInHash(Record.Hash)))
        continue;
      Account.TotalWeight = SaturatingAdd(Account.TotalWeight, Row.Weight);
      Account.Functions.push_back(std::move(Row));
    }
  return Strays;
}

Expected<Report> Report::make(StringRef Path,
                              ArrayRef<std::string> RemarkPaths) {
  auto Profile = openProfile(Path, IndexedProfile::Check, printWarning);
  if (!Profile)
    return Profile.takeError();
  Report Account;
  Account.Profile = Path;
  Account.HasBuild = !RemarkPaths.empty();
  if (Account.HasBuild && !Profile->is(InstrProfKind::IRInstrumentation))
    return createStringError(
        "'" + Path +
        "' is a front-end profile, whose use leaves no account; train with "
        "-fprofile-generate");
  Expected<Remarks> Said = Remarks::read(RemarkPaths);
  if (!Said)
    return Said.takeError();

  auto Strays = addRows(*Profile, *Said, Account);
  sort(Account.Functions,
       [](const FunctionRow &Left, const FunctionRow &Right) {
         return std::tie(Right.Weight, Left.ProfileName) <
                std::tie(Left.Weight, Right.ProfileName);
       });
  for (const auto &[Record, Outcome] : Strays)
    if (Record.second) {
      printWarning("the build used another profile than '" + Path +
                   "', at least for '" + readableName(Record.first) +
                   "'; clean it and build again");
      break;
    }
  Account.Promotions = std::move(Said->Promotions);
  for (Promotion &Call : Account.Promotions) {
    Call.Caller = readableName(Call.Caller);
    Call.Target = readableName(Call.Target);
  }
  return Account;
}

Tally Report::tally(Fit Outcome) const {
  Tally Sum;
  for (const FunctionRow &Row : Functions)
    if (Row.Outcome == Outcome)
      Sum = {Sum.Functions + 1, SaturatingAdd(Sum.Weight, Row.Weight)};
  return Sum;
}

double Report::percentOf(uint64_t Weight) const {
  return TotalWeight ? 100.0 * Weight / TotalWeight : 0;
}

double Report::appliedPercent() const {
  if (!TotalWeight)
    return 0;
  __uint128_t Applied = TotalWeight - tally(Fit::Lost).Weight;
  return static_cast<unsigned>(Applied * 1000 / TotalWeight) / 10.0;
}

StringRef nameOf(Fit Outcome) {
  constexpr StringLiteral Names[] = {"lost", "matched", "exact"};
  return Names[static_cast<size_t>(Outcome)];
}

} // namespace xpgo
