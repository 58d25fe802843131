//===- Origins.h - The binaries and files that a profile's counts are from ===//
//
// A sum of raw profiles no longer tells its binaries apart, and has no room for
// that: it must be the same in every checkout. So a merge leaves what it knew
// in the cache, for later commands in the same folder.
//
//===----------------------------------------------------------------------===//

#ifndef XPGO_UTILS_ORIGINS_H
#define XPGO_UTILS_ORIGINS_H

#include "llvm/ADT/DenseSet.h"
#include "llvm/Support/Error.h"
#include <map>
#include <set>

namespace xpgo {

/// The hash of a function's name, and that of its flow graph.
using RecordKey = std::pair<uint64_t, uint64_t>;

/// Paths are from the working folder. A file's is empty if it is not known.
struct Origins {
  struct Binary {
    bool IsLibrary = false;
    bool IsExcluded = false;
    uint64_t NumFunctions = 0;
    /// The weight of each function that ran here, by source file.
    std::map<std::string, llvm::DenseMap<RecordKey, uint64_t>> Ran;
  };

  /// What was saved for a profile with these bytes, or nothing.
  static Origins load(llvm::StringRef Profile);
  llvm::Error save(llvm::StringRef Profile) const;

  void add(const Origins &Other, uint64_t Factor = 1);
  /// Forgets the functions whose names have these hashes.
  void remove(const llvm::DenseSet<uint64_t> &Excluded);

  std::map<std::string, Binary> Binaries;
  /// The hashes of the names of each file's functions.
  std::map<std::string, llvm::DenseSet<uint64_t>> Files;
  /// Those that lost any function to an exclusion.
  std::set<std::string> ExcludedFiles;
};

} // namespace xpgo

#endif
