//===- Remarks.h - What the passes said during a build --------------------===//

#ifndef XPGO_UTILS_REMARKS_H
#define XPGO_UTILS_REMARKS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include <map>

namespace xpgo {

/// How a function's record applied, from worst to best.
enum class Fit : uint8_t { Lost, Matched, Exact };

struct Promotion {
  std::string Caller; ///< Both are symbols.
  std::string Target;
  std::string Place; ///< FILE:LINE:COLUMN, if known.
  uint64_t Count = 0;
  uint64_t Total = 0; ///< The calls there that no earlier promotion took.
};

struct Remarks {
  /// Reads optimisation records in YAML. Folders are searched for them.
  static llvm::Expected<Remarks> read(llvm::ArrayRef<std::string> Paths);

  /// \p Name as a record gives it back: YAML ends it at a byte that is not
  /// UTF-8.
  static std::string spelling(llvm::StringRef Name);

  /// The profile is known to hold programs that the build does not make.
  bool IsPartial = false;
  /// The best fit of each record in any file. Several programs may each have a
  /// `main`, so a record is known by its name and its weight.
  std::map<std::pair<std::string, uint64_t>, Fit> Fits;
  /// Heaviest first. An inline function's appear once, not for every file.
  std::vector<Promotion> Promotions;
};

} // namespace xpgo

#endif
