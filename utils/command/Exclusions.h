//===- Exclusions.h - What to leave out of a profile ----------------------===//

#ifndef XPGO_UTILS_EXCLUSIONS_H
#define XPGO_UTILS_EXCLUSIONS_H

#include "Commands.h"
#include "Patterns.h"

namespace xpgo {

/// Each is a list of wildcard patterns.
struct Exclusions {
  bool empty() const {
    return Binaries.empty() && Files.empty() && Functions.empty();
  }

  std::vector<std::string> Binaries;  ///< --exclude-binary
  std::vector<std::string> Files;     ///< --exclude-file
  std::vector<std::string> Functions; ///< --exclude-function
};

struct ExclusionOptions {
  explicit ExclusionOptions(CommandLine &Line);
  /// Fails on a bad pattern.
  llvm::Expected<Exclusions> get() const;

  llvm::cl::list<std::string> Binaries;
  llvm::cl::list<std::string> Files;
  llvm::cl::list<std::string> Functions;
};

/// What a build with counters needs, for a pattern to find a header's
/// functions.
Command flagsForExcluding(const Exclusions &Without);

/// Tries the patterns, and remembers which have matched.
class Excluder {
public:
  /// \p Without must outlive the result.
  static llvm::Expected<Excluder> make(const Exclusions &Without);

  /// Paths are relative to \p Root, or absolute.
  bool hasBinary(llvm::StringRef Path, llvm::StringRef Root) {
    return Binaries.matchPath(Path, Root);
  }
  bool hasFile(llvm::StringRef Path, llvm::StringRef Root) {
    return Files.matchPath(Path, Root);
  }
  bool hasFunction(llvm::StringRef ProfileName);
  void warnOfUnusedPatterns() const;

private:
  Patterns Binaries, Files, Functions;
};

} // namespace xpgo

#endif
