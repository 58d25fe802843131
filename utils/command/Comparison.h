//===- Comparison.h - How two trainings differ ----------------------------===//

#ifndef XPGO_UTILS_COMPARISON_H
#define XPGO_UTILS_COMPARISON_H

#include "llvm/Support/Error.h"
#include <vector>

namespace xpgo {

struct Comparison {
  /// One function, or a whole profile.
  struct Side {
    uint64_t Weight = 0;
    double Percent = 0; ///< Of its profile's weight.
    bool IsHot = false;
  };
  struct Function {
    std::string ProfileName;
    Side Old{}, New{};
    /// It ran in both, but with other code, so no count can be compared.
    bool IsEdited = false;
    /// The percentage points of overlap that it costs.
    double Loss = 0;
  };
  struct Total {
    std::string Path;
    uint64_t Weight = 0;
    uint64_t NumRan = 0;
  };

  /// Each is anything that -fprofile-use takes.
  static llvm::Expected<Comparison> make(llvm::StringRef OldPath,
                                         llvm::StringRef NewPath);

  Total Old, New;
  /// The smaller of each counter's two shares, added up. It is rounded down to
  /// a thousandth, so 100 means the same proportions throughout.
  double OverlapPercent = 0;
  /// Each has the greatest loss first. No function is in two.
  std::vector<Function> TurnedHot, TurnedCold, OtherChanges;
};

} // namespace xpgo

#endif
