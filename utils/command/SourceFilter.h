//===- SourceFilter.h - Which source files a coverage report is about -----===//

#ifndef XPGO_UTILS_SOURCEFILTER_H
#define XPGO_UTILS_SOURCEFILTER_H

#include "Patterns.h"
#include "ProjectPaths.h"

namespace xpgo {

class SourceFilter : public ProjectPaths {
public:
  /// \p Excluded are --exclude's patterns, and must outlive the filter.
  static llvm::Expected<SourceFilter>
  make(llvm::StringRef Root, llvm::ArrayRef<std::string> Excluded);

  /// \p Name is from nameOf(). A file that is gone cannot be shown, so is not
  /// covered.
  bool covers(llvm::StringRef Name);
  void warnOfUnusedPatterns() const;

private:
  using ProjectPaths::ProjectPaths;

  Patterns Exclusions;
  llvm::StringMap<bool> Verdicts;
};

} // namespace xpgo

#endif
