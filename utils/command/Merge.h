//===- Merge.h - Add profiles up into one file ----------------------------===//

#ifndef XPGO_UTILS_MERGE_H
#define XPGO_UTILS_MERGE_H

#include "Exclusions.h"
#include "llvm/Support/MemoryBuffer.h"

namespace xpgo {

/// The indexed sum of \p Paths, each of which is anything that -fprofile-use
/// takes. Warnings are printed.
llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>>
mergeProfiles(llvm::ArrayRef<std::string> Paths, llvm::StringRef Except = "");

/// Writes that sum to \p Output in one step.
llvm::Error mergeProfilesInto(llvm::ArrayRef<std::string> Paths,
                              llvm::StringRef Output);

struct WeightedProfile {
  std::string Path;
  uint64_t Weight = 1;
};

struct MergeOptions {
  Exclusions Without;
  /// Weights are then shares of the sum, however long each training ran.
  bool EqualShares = false;
  /// All that the build with counters linked, if that is known.
  std::vector<std::string> Linked;
  /// A folder whose profiles do not count, though their binaries did run.
  std::string ClientProfiles;
};

/// Like mergeProfilesInto. While the instrumented binaries are there, it also
/// saves the sum's Origins.
llvm::Error mergeTrainings(llvm::ArrayRef<WeightedProfile> Inputs,
                           const MergeOptions &Options, llvm::StringRef Output);

/// Fails if \p Output holds something other than a profile.
llvm::Error checkReplaceable(llvm::StringRef Output);

} // namespace xpgo

#endif
