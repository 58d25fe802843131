//===- Patterns.h - The wildcard patterns that one option was given -------===//

#ifndef XPGO_UTILS_PATTERNS_H
#define XPGO_UTILS_PATTERNS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/GlobPattern.h"

namespace xpgo {

class Patterns {
public:
  /// What to make of a text such as `operator[]`, which is no pattern.
  enum BadSyntax : bool { Refuse, TakeLiterally };

  /// \p Option and \p Texts must outlive the result.
  static llvm::Expected<Patterns> make(llvm::StringRef Option,
                                       llvm::ArrayRef<std::string> Texts,
                                       BadSyntax IfBad = Refuse);

  bool empty() const { return All.empty(); }
  bool match(llvm::StringRef Name);
  /// Whether one matches the file or a folder above it: by name, by its path
  /// from \p Root or by its absolute path. A path outside \p Root may be
  /// matched from any of its folders on.
  bool matchPath(llvm::StringRef Path, llvm::StringRef Root);
  /// Gives \p Complaint about each that has never matched.
  void warnOfUnused(const llvm::Twine &Complaint) const;

private:
  struct Pattern {
    llvm::StringRef Given;
    llvm::StringRef Text; ///< Without `./` before it and `/` after it.
    std::optional<llvm::GlobPattern> Glob;
    bool HasMatched = false;

    bool match(llvm::StringRef Name);
  };

  llvm::StringRef Option;
  std::vector<Pattern> All;
};

} // namespace xpgo

#endif
