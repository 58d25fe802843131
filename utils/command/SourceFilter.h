//===- SourceFilter.h - Which source files a coverage report is about -----===//

#ifndef XPGO_UTILS_SOURCEFILTER_H
#define XPGO_UTILS_SOURCEFILTER_H

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/GlobPattern.h"

namespace xpgo {

class SourceFilter {
public:
  /// \p Excluded are --exclude's patterns, and must outlive the filter.
  static llvm::Expected<SourceFilter>
  make(llvm::StringRef Root, llvm::ArrayRef<std::string> Excluded);

  /// The project's folder, with no link in its path.
  const std::string &root() const { return Root; }
  /// The path from there, or the absolute path of a file outside.
  const std::string &nameOf(llvm::StringRef Path);
  /// \p Name is from nameOf(). A file that is gone cannot be shown, so is not
  /// covered.
  bool covers(llvm::StringRef Name);
  void warnOfUnusedPatterns() const;

private:
  struct Exclusion {
    llvm::StringRef Text;
    llvm::GlobPattern Pattern;
    bool HasMatched = false;
  };

  bool isExcluded(llvm::StringRef Name);

  std::string Root;
  std::vector<Exclusion> Exclusions;
  llvm::StringMap<std::string> Names;
  llvm::StringMap<bool> Verdicts;
};

} // namespace xpgo

#endif
