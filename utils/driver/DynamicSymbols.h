//===- DynamicSymbols.h - What a binary offers to others and asks of them -===//

#ifndef XPGO_UTILS_DYNAMICSYMBOLS_H
#define XPGO_UTILS_DYNAMICSYMBOLS_H

#include "llvm/Support/Error.h"
#include <set>

namespace xpgo {

/// Weak symbols are left out: they come and go with inlining.
struct DynamicSymbols {
  static llvm::Expected<DynamicSymbols> read(llvm::StringRef Path);

  /// Fails if this binary cannot take the place of \p Original.
  llvm::Error checkReplaces(const DynamicSymbols &Original) const;

  std::set<std::string> Exported; ///< NAME, NAME@VERSION or NAME@@VERSION
  /// Only those with no version. One with a version was found in a library.
  std::set<std::string> Imported;
};

} // namespace xpgo

#endif
