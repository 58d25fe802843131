//===- Report.cpp - What a training ran, and how much of it applied -------===//

#include "Report.h"
#include "Messages.h"
#include "Profile/ProfileFiles.h"
#include "RecordWeight.h"
#include "TrainingReader.h"

using namespace llvm;

namespace xpgo {

/// Opens whatever -fprofile-use takes, and learns what it can of its origins.
static Expected<IndexedProfile> openTraining(StringRef Path, Origins &From) {
  auto Files = findProfileFiles(Path, printWarning);
  if (!Files)
    return Files.takeError();
  std::unique_ptr<MemoryBuffer> Bytes = soleIndexedProfile(*Files);
  if (Bytes) {
    From = Origins::load(Bytes->getBuffer());
  } else {
    Exclusions None;
    TrainingReader Reader(None, /*Linked=*/{});
    Expected<Training> Read = Reader.read(*Files);
    if (!Read)
      return Read.takeError();
    if (Error Problem =
            joinErrors(Reader.finish(Read->From),
                       Read->Sum->write(printWarning).moveInto(Bytes)))
      return Problem;
    From = Read->From.Binaries.empty() ? Origins::load(Bytes->getBuffer())
                                       : std::move(Read->From);
  }
  return IndexedProfile::open(std::move(Bytes), IndexedProfile::AlreadyChecked);
}

namespace {

struct Claim {
  Fit Best = Fit::Lost;
  SmallVector<unsigned, 1> Definitions;
  bool HasRecord = false;
};

} // namespace

/// By the name and the weight of a record.
using Claims = DenseMap<std::pair<StringRef, uint64_t>, Claim>;

static Claims claimsOf(const Remarks &Build) {
  Claims All;
  for (auto [Index, One] : enumerate(Build.Definitions)) {
    if (!One.Outcome || !One.Weight)
      continue;
    Claim &Entry = All[{One.ProfileName, One.Weight}];
    if (*One.Outcome > Entry.Best)
      Entry = {*One.Outcome, {}};
    if (*One.Outcome == Entry.Best)
      Entry.Definitions.push_back(Index);
  }
  return All;
}

static void addRows(const IndexedProfile &Profile, Report &Account) {
  Claims Claimed = claimsOf(Account.Build);
  for (StringRef Name : Profile.names())
    for (const NamedInstrProfRecord &Record : Profile.records(Name)) {
      auto Found = Claimed.find({Remarks::spelling(Name), weightOf(Record)});
      bool IsClaimed = Found != Claimed.end();
      if (IsClaimed)
        Found->second.HasRecord = true;
      // A record that no file claims is lost too, or is another program's.
      uint64_t Weight = firstRoundWeight(Record, Profile.kind());
      if (!Weight || (!IsClaimed && Account.Build.IsPartial))
        continue;
      FunctionRow Row{Name.str(),
                      {IndexedInstrProf::ComputeHash(Name), Record.Hash},
                      Weight,
                      *max_element(Record.Counts)};
      if (IsClaimed) {
        Row.Outcome = Found->second.Best;
        Row.Definitions = Found->second.Definitions;
      }
      Account.TotalWeight = SaturatingAdd(Account.TotalWeight, Weight);
      Account.Functions.push_back(std::move(Row));
    }
  sort(Account.Functions,
       [](const FunctionRow &Left, const FunctionRow &Right) {
         return std::tie(Right.Weight, Left.ProfileName, Left.Key) <
                std::tie(Left.Weight, Right.ProfileName, Right.Key);
       });

  auto Stray =
      find_if(Claimed, [](const auto &One) { return !One.second.HasRecord; });
  if (Stray != Claimed.end())
    printWarning("the build used another profile than '" + Account.Profile +
                 "', at least for '" +
                 printable(shortName(Stray->first.first)) +
                 "'; clean it and build again");
}

Expected<Report> Report::make(StringRef Path,
                              ArrayRef<std::string> RemarkPaths) {
  Origins From;
  Expected<IndexedProfile> Profile = openTraining(Path, From);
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
  if (Error Problem = Remarks::read(RemarkPaths).moveInto(Account.Build))
    return Problem;
  addRows(*Profile, Account);
  groupFunctions(Account, *Profile, From);
  Account.Concerns = judgeTraining(Account, *Profile);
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

StringRef nameOf(Group::StateKind State) {
  constexpr StringLiteral Names[] = {"never ran", "ran", "excluded"};
  return Names[State];
}

} // namespace xpgo
