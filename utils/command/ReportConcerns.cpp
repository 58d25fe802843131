//===- ReportConcerns.cpp - Signs that a training is not worth much -------===//
//
// A profile applies in full whenever the code has not changed, even if the
// training only printed a usage message. These look at the counts themselves.
//
//===----------------------------------------------------------------------===//

#include "Profile/FunctionProfile.h"
#include "Profile/IndexedProfile.h"
#include "Report.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace xpgo {

/// Below this, a count is start-up and not work.
static constexpr uint64_t MinCountOfWork = 1000;

static std::string quoted(StringRef Name) {
  return "'" + printable(Name.str()) + "'";
}

static std::optional<std::string> idleLibraries(const Report &Account) {
  constexpr size_t MaxNames = 3;
  std::vector<std::string> Names;
  for (const BinaryRow &Binary : Account.Binaries)
    if (Binary.IsLibrary && Binary.State == Group::NeverRan)
      Names.push_back(quoted(Binary.Name));
  if (Names.empty())
    return std::nullopt;
  if (Names.size() == 1)
    return "the library " + Names.front() +
           " never ran, so the profile does nothing for it; make the training "
           "use it, and not an installed copy";
  return formatv(
      "{0} libraries never ran, so the profile does nothing for them "
      "({1}{2}); make the training use them, and not installed copies",
      Names.size(), join(ArrayRef(Names).take_front(MaxNames), ", "),
      Names.size() > MaxNames ? ", ..." : "");
}

static std::optional<std::string> shortTraining(const Report &Account) {
  uint64_t Highest = 0;
  for (const FunctionRow &Row : Account.Functions)
    Highest = std::max(Highest, Row.HighestCount);
  if (Highest >= MinCountOfWork)
    return std::nullopt;
  return "the training did next to no work: its highest count is " +
         utostr(Highest) +
         ", so start-up code looks hot; check that the program did not stop "
         "early, and give it a typical input";
}

static std::optional<std::string> narrowTraining(const Report &Account) {
  constexpr double MinPercent = 10;
  uint64_t NumRan = 0, NumFunctions = 0;
  // A build's other programs, such as its unit tests, are no fault.
  for (const BinaryRow &Binary : Account.Binaries)
    if (Binary.State == Group::Ran && !Binary.Name.empty()) {
      NumRan += Binary.NumRan;
      NumFunctions += Binary.NumFunctions;
    }
  if (!NumFunctions) {
    NumRan = Account.Functions.size();
    NumFunctions = Account.NumFunctions;
  }
  if (100.0 * NumRan >= MinPercent * NumFunctions)
    return std::nullopt;
  return formatv("only {0} of the {1} functions that the training could reach "
                 "ran, and the rest are compiled as cold; train more of the "
                 "program, or build with -fplugin-arg-xpgo-partial-training",
                 NumRan, NumFunctions);
}

/// An interpreter's one large function may have as much, but in many counters.
static bool fewCountersHoldMost(const FunctionRow &Row,
                                const IndexedProfile &Profile) {
  constexpr size_t MaxCountersInLoop = 8;
  std::vector<uint64_t> Counts =
      findRecord(Profile.records(Row.ProfileName), Row.Key.second)->Counts;
  sort(Counts, std::greater());
  Counts.resize(MaxCountersInLoop);
  return weightOf(InstrProfRecord(Counts)) >= Row.Weight - Row.Weight / 10;
}

/// One function with nearly all of the weight has a loop: a caller's would have
/// as much. A loop that polls through a call or two shares its weight, and
/// looks like any small program's main loop, unless it also dwarfs real work.
static std::optional<std::string> dominantLoop(const Report &Account,
                                               const IndexedProfile &Profile) {
  constexpr size_t MaxFunctionsInLoop = 3;
  ArrayRef Rows = Account.Functions;
  if (Rows.empty() || Account.NumFunctions < 2 ||
      Rows.front().HighestCount < 10 * MinCountOfWork)
    return std::nullopt;
  uint64_t Weight = 0;
  std::vector<std::string> Names;
  for (const FunctionRow &Row : Rows.take_front(MaxFunctionsInLoop)) {
    if (Row.HighestCount < Rows.front().HighestCount / 2 ||
        !fewCountersHoldMost(Row, Profile))
      break;
    Weight = SaturatingAdd(Weight, Row.Weight);
    Names.push_back(quoted(shortName(Row.ProfileName)));
    double Percent = Account.percentOf(Weight);
    bool DwarfsWork =
        Percent >= 99 &&
        any_of(Rows.drop_front(Names.size()), [](const FunctionRow &Other) {
          return Other.HighestCount >= MinCountOfWork;
        });
    if (DwarfsWork || (Names.size() == 1 && Percent >= 90))
      return formatv(
          "one loop dominates the training: {0:f1}% of the weight is "
          "in {1}; unless that is the program's real work, train for "
          "longer on the rest, or give --exclude-function",
          Percent, join(Names, " and "));
  }
  return std::nullopt;
}

std::vector<Concern> judgeTraining(const Report &Account,
                                   const IndexedProfile &Profile) {
  std::vector<Concern> All;
  auto Add = [&](StringLiteral Kind, std::optional<std::string> Message) {
    if (Message)
      All.push_back({Kind, std::move(*Message)});
  };
  Add("idle-library", idleLibraries(Account));
  Add("short-training", shortTraining(Account));
  Add("narrow-training", narrowTraining(Account));
  Add("dominant-loop", dominantLoop(Account, Profile));
  return All;
}

} // namespace xpgo
