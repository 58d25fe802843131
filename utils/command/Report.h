//===- Report.h - What a profile holds, and how much of it applied --------===//

#ifndef XPGO_UTILS_REPORT_H
#define XPGO_UTILS_REPORT_H

#include "Remarks.h"

namespace xpgo {

struct FunctionRow {
  std::string ProfileName;
  std::string Name;    ///< Demangled, without the file.
  std::string File;    ///< Only a local function has one.
  uint64_t Weight = 0; ///< The sum of its counters.
  Fit Outcome = Fit::Lost;
};

struct Tally {
  uint64_t Functions = 0;
  uint64_t Weight = 0;
};

struct Report {
  /// \p RemarkPaths come from a build with the profile. There may be none.
  static llvm::Expected<Report> make(llvm::StringRef Profile,
                                     llvm::ArrayRef<std::string> RemarkPaths);

  Tally tally(Fit Outcome) const;
  double percentOf(uint64_t Weight) const;
  /// The share of the weight that is exact or matched. It is rounded down to a
  /// tenth, so 100 means all of it.
  double appliedPercent() const;

  std::string Profile;
  std::vector<FunctionRow> Functions; ///< Those that ran, heaviest first.
  uint64_t TotalWeight = 0;
  /// Without a build, nothing is known of outcomes and promotions.
  bool HasBuild = false;
  std::vector<Promotion> Promotions; ///< With demangled names.
};

llvm::StringRef nameOf(Fit Outcome);

void printText(const Report &Account, size_t MaxRows, llvm::raw_ostream &Out);
void printJSON(const Report &Account, llvm::raw_ostream &Out);
void printHTML(const Report &Account, llvm::raw_ostream &Out);

} // namespace xpgo

#endif
