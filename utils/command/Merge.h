//===- Merge.h - Add profiles up into one file ----------------------------===//

#ifndef XPGO_UTILS_MERGE_H
#define XPGO_UTILS_MERGE_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"

namespace xpgo {

/// The indexed sum of \p Paths, each of which is anything that -fprofile-use
/// takes. Warnings are printed.
llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>>
mergeProfiles(llvm::ArrayRef<std::string> Paths, llvm::StringRef Except = "");

/// Writes that sum to \p Output in one step.
llvm::Error mergeProfilesInto(llvm::ArrayRef<std::string> Paths,
                              llvm::StringRef Output);

/// Fails if \p Output holds something other than a profile.
llvm::Error checkReplaceable(llvm::StringRef Output);

} // namespace xpgo

#endif
