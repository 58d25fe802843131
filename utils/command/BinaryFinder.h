//===- BinaryFinder.h - Find the binaries that wrote raw profiles ---------===//

#ifndef XPGO_UTILS_BINARYFINDER_H
#define XPGO_UTILS_BINARYFINDER_H

#include "Profile/SourceList.h"
#include <map>

namespace xpgo {

/// In hexadecimal. Empty if the file has none, or is no program or library.
std::string buildIdOf(llvm::StringRef Path);

/// Visits the functions of a binary that xpgo instrumented.
void readSourcesOf(llvm::StringRef Path, SourceVisitor Visit);

class BinaryFinder {
public:
  struct Found {
    /// A build may copy or move a binary. The original is the first.
    std::vector<std::string> Paths;
    bool ListsSources = false; ///< Then xpgo instrumented it for PGO.
  };

  /// \p Linked is all that the build linked, if that is known. Otherwise, or if
  /// a binary is not among them, the working folder is searched.
  explicit BinaryFinder(llvm::ArrayRef<std::string> Linked);

  /// Empty if it is not found.
  llvm::ArrayRef<std::string> pathsOf(const std::string &BuildID);
  /// The build's instrumented binaries, whether they ran or not, by build ID.
  std::map<std::string, std::string> instrumented();

private:
  void add(llvm::StringRef Path);
  void search();

  std::map<std::string, Found> ByBuildID;
  std::vector<std::string> LinkedIDs;
  bool HasSearched = false;
};

} // namespace xpgo

#endif
