//===- Comparison.cpp - How two trainings differ --------------------------===//
//
// Only shares are compared, so a training that merely ran longer overlaps in
// full. A function is hot if the compiler would find it so.
//
//===----------------------------------------------------------------------===//

#include "Comparison.h"
#include "Messages.h"
#include "Profile/FunctionNames.h"
#include "Profile/HotSet.h"
#include "Profile/ProfileFiles.h"
#include "RecordWeight.h"
#include "llvm/ProfileData/ProfileCommon.h"
#include "llvm/Support/Path.h"
#include <cmath>

using namespace llvm;

namespace xpgo {

/// Functions near the threshold cross it by chance, with much the same share.
static constexpr double MinFactorToTurn = 2;
/// In percentage points.
static constexpr double MinLossToList = 0.05;

namespace {

struct Counts {
  explicit Counts(IndexedProfile Opened) : Profile(std::move(Opened)) {
    for (StringRef Name : Profile.names())
      for (NamedInstrProfRecord &Record : Profile.records(Name))
        if (uint64_t Own = firstRoundWeight(Record, Profile.kind())) {
          Weight = SaturatingAdd(Weight, Own);
          Ran[Name].push_back({Record.Hash, std::move(Record.Counts)});
        }
    std::unique_ptr<ProfileSummary> Levelled =
        summaryWithoutPeaks(Profile, /*ContextSensitive=*/false);
    if (Weight)
      HotCount = ProfileSummaryBuilder::getHotCountThreshold(
          (Levelled ? *Levelled : Profile.summary(false)).getDetailedSummary());
  }

  struct Version {
    uint64_t Hash;
    std::vector<uint64_t> Counters;
  };

  Comparison::Side sideOf(ArrayRef<Version> Versions) const {
    Comparison::Side Side;
    for (const Version &One : Versions)
      for (uint64_t Count : One.Counters) {
        Side.Weight = SaturatingAdd(Side.Weight, Count);
        Side.IsHot |= Count >= HotCount;
      }
    Side.Percent = 100.0 * Side.Weight / Weight;
    return Side;
  }

  IndexedProfile Profile;
  DenseMap<StringRef, SmallVector<Version, 1>> Ran;
  uint64_t Weight = 0;
  uint64_t HotCount = 0;
};

class Comparer {
public:
  Comparer(const Counts &Old, const Counts &New, Comparison &Result)
      : Old(Old), New(New), Result(Result) {}

  void compareAll() {
    // A static function's name has its path, which each checkout may spell in
    // its own way.
    StringMap<std::array<SmallVector<StringRef, 1>, 2>> Unpaired;
    auto Defer = [&](StringRef Name, bool IsNew) {
      auto [Path, Symbol] = splitPath(Name);
      Unpaired[(sys::path::filename(Path) + ";" +
                Symbol.split(".__uniq.").first)
                   .str()][IsNew]
          .push_back(Name);
    };
    for (StringRef Name : make_first_range(Old.Ran))
      if (New.Ran.contains(Name))
        compare(Name, Name);
      else
        Defer(Name, /*IsNew=*/false);
    for (StringRef Name : make_first_range(New.Ran))
      if (!Old.Ran.contains(Name))
        Defer(Name, /*IsNew=*/true);
    for (const auto &Entry : Unpaired) {
      const auto &[OldNames, NewNames] = Entry.second;
      if (OldNames.size() == 1 && NewNames.size() == 1) {
        compare(OldNames.front(), NewNames.front());
        continue;
      }
      for (StringRef Name : OldNames)
        compare(Name, "");
      for (StringRef Name : NewNames)
        compare("", Name);
    }
    Result.OverlapPercent = std::floor(fractionOf(Shared) * 100000) / 1000.0;
  }

private:
  /// A share, times both profiles' weights. So sums of shares are exact.
  using Scaled = __uint128_t;

  long double fractionOf(Scaled Share) const {
    return static_cast<long double>(Share) /
           static_cast<long double>(Scaled{Old.Weight} * New.Weight);
  }

  static ArrayRef<Counts::Version> versionsOf(const Counts &In,
                                              StringRef Name) {
    auto Found = In.Ran.find(Name);
    return Found == In.Ran.end() ? ArrayRef<Counts::Version>() : Found->second;
  }

  void compare(StringRef OldName, StringRef NewName) {
    ArrayRef Before = versionsOf(Old, OldName),
             After = versionsOf(New, NewName);
    Comparison::Function Row{{}, Old.sideOf(Before), New.sideOf(After)};
    Row.IsEdited = !Before.empty() && !After.empty();
    Scaled Own = 0;
    for (const Counts::Version &Left : Before)
      for (const Counts::Version &Right : After)
        if (Left.Hash == Right.Hash &&
            Left.Counters.size() == Right.Counters.size()) {
          Row.IsEdited = false;
          for (auto [Was, Is] : zip(Left.Counters, Right.Counters))
            Own += std::min(Scaled{Was} * New.Weight, Scaled{Is} * Old.Weight);
        }
    Shared += Own;
    Row.Loss = (Row.Old.Percent + Row.New.Percent) / 2 -
               static_cast<double>(100 * fractionOf(Own));

    auto Turns = [](const Comparison::Side &Cold, const Comparison::Side &Hot) {
      return Hot.IsHot && !Cold.IsHot &&
             Hot.Percent >= MinFactorToTurn * Cold.Percent;
    };
    auto *List = Turns(Row.Old, Row.New)     ? &Result.TurnedHot
                 : Turns(Row.New, Row.Old)   ? &Result.TurnedCold
                 : Row.Loss >= MinLossToList ? &Result.OtherChanges
                                             : nullptr;
    if (!List)
      return;
    Row.ProfileName = NewName.empty() ? OldName : NewName;
    List->push_back(std::move(Row));
  }

  const Counts &Old, &New;
  Comparison &Result;
  Scaled Shared = 0;
};

} // namespace

static Expected<Counts> readCounts(StringRef Path) {
  auto Profile = openProfile(Path, IndexedProfile::Check, printWarning);
  if (!Profile)
    return Profile.takeError();
  Counts Read(std::move(*Profile));
  if (!Read.Weight)
    return createStringError("'" + Path +
                             "' has no counts to compare; train again");
  return Read;
}

Expected<Comparison> Comparison::make(StringRef OldPath, StringRef NewPath) {
  Expected<Counts> Old = readCounts(OldPath);
  if (!Old)
    return Old.takeError();
  Expected<Counts> New = readCounts(NewPath);
  if (!New)
    return New.takeError();
  if (Old->Profile.is(InstrProfKind::IRInstrumentation) !=
      New->Profile.is(InstrProfKind::IRInstrumentation))
    return createStringError(
        "cannot compare a front-end profile with one from -fprofile-generate, "
        "since they count different things; make '" +
        OldPath + "' and '" + NewPath + "' with the same flags");

  Comparison Result;
  Result.Old = {OldPath.str(), Old->Weight, Old->Ran.size()};
  Result.New = {NewPath.str(), New->Weight, New->Ran.size()};
  Comparer(*Old, *New, Result).compareAll();
  for (auto *List :
       {&Result.TurnedHot, &Result.TurnedCold, &Result.OtherChanges})
    sort(*List, [](const Function &Left, const Function &Right) {
      return std::tie(Right.Loss, Left.ProfileName) <
             std::tie(Left.Loss, Right.ProfileName);
    });
  return Result;
}

} // namespace xpgo
