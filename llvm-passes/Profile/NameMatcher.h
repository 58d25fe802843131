//===- NameMatcher.h - Find the names that a file's functions had ---------===//

#ifndef XPGO_PROFILE_NAMEMATCHER_H
#define XPGO_PROFILE_NAMEMATCHER_H

#include "Profile/IndexedProfile.h"
#include "llvm/ADT/StringSet.h"

namespace llvm {
class SymbolRemappingReader;
} // namespace llvm

namespace xpgo {

/// A function whose name the profile does not have.
struct Stranger {
  llvm::StringRef Name;
  uint64_t Hash = 0;

  /// The same function under another spelling, if one stands out.
  llvm::StringRef Namesake = {};
  /// Whether the name is proof enough. Otherwise the code must agree.
  bool IsCertain = false;
  /// Functions of any name with the same control flow, unless there are many.
  llvm::SmallVector<llvm::StringRef, 2> SameShape = {};
};

struct FileNames {
  llvm::StringRef Path;
  llvm::StringSet<> Present; ///< Its functions that the profile does have.
  std::vector<Stranger> Strangers;
  /// The local functions that the file had in the profile, under any spelling
  /// of its path, other than those Present.
  std::vector<llvm::StringRef> Departed;
};

/// Fills in \p File, in one pass over the profile's names, or two if it has
/// moved.
void matchNames(const IndexedProfile &Profile,
                llvm::SymbolRemappingReader *Remapping, FileNames &File);

} // namespace xpgo

#endif
