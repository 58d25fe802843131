//===- Report.h - What a training ran, and how much of it applied ---------===//

#ifndef XPGO_UTILS_REPORT_H
#define XPGO_UTILS_REPORT_H

#include "Origins.h"
#include "Remarks.h"
#include "TextStyle.h"

namespace xpgo {

class IndexedProfile;

struct FunctionRow {
  std::string ProfileName;
  RecordKey Key;
  uint64_t Weight = 0; ///< The sum of its counters.
  uint64_t HighestCount = 0;
  Fit Outcome = Fit::Lost;
  /// Those that took its counts with that fit, in Remarks::Definitions.
  llvm::SmallVector<unsigned, 1> Definitions{};
  unsigned File = 0; ///< In Report::Files.
};

/// The totals of a binary or a source file. Its name is empty if it stands for
/// all whose place is not known.
struct Group {
  enum StateKind : uint8_t { NeverRan, Ran, Excluded };

  std::string Name;
  uint64_t Weight = 0;
  uint64_t NumRan = 0;
  uint64_t NumFunctions = 0;
  /// Setting up its global variables does not count as running.
  StateKind State = NeverRan;
};

struct BinaryRow : Group {
  /// What one function counted in this binary.
  struct Share {
    unsigned Function, File;
    uint64_t Weight;
  };

  bool IsLibrary = false;
  std::vector<Share> Shares;
};

/// A reason to doubt the training.
struct Concern {
  llvm::StringLiteral Kind;
  std::string Message;
};

struct Tally {
  uint64_t Functions = 0;
  uint64_t Weight = 0;
};

struct Report {
  /// \p RemarkPaths come from a build with the profile. There may be none.
  static llvm::Expected<Report> make(llvm::StringRef Profile,
                                     llvm::ArrayRef<std::string> RemarkPaths);

  /// The one in its file, or null if the build has none.
  const Definition *definitionOf(const FunctionRow &Row) const {
    return Row.Definitions.empty()
               ? nullptr
               : &Build.Definitions[Row.Definitions.front()];
  }
  Tally tally(Fit Outcome) const;
  double percentOf(uint64_t Weight) const;
  /// The share of the weight that is exact or matched. It is rounded down to a
  /// tenth, so 100 means all of it.
  double appliedPercent() const;

  std::string Profile;
  std::vector<FunctionRow> Functions; ///< Those that ran, heaviest first.
  uint64_t TotalWeight = 0;
  uint64_t NumFunctions = 0; ///< With those that did not run.
  /// Both are heaviest first, and then largest first.
  std::vector<BinaryRow> Binaries;
  std::vector<Group> Files;
  std::vector<Concern> Concerns;
  /// Without a build, nothing is known of outcomes and promotions.
  bool HasBuild = false;
  Remarks Build;
};

llvm::StringRef nameOf(Fit Outcome);
llvm::StringRef nameOf(Group::StateKind State);

/// The steps of Report::make that follow its list of functions.
void groupFunctions(Report &Account, const IndexedProfile &Profile,
                    const Origins &From);
std::vector<Concern> judgeTraining(const Report &Account,
                                   const IndexedProfile &Profile);

void printText(const Report &Account, const TextStyle &Style,
               llvm::raw_ostream &Out);
void printJSON(const Report &Account, llvm::raw_ostream &Out);
void printHTML(const Report &Account, llvm::raw_ostream &Out);

} // namespace xpgo

#endif
