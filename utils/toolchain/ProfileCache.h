//===- ProfileCache.h - Merge and check a profile once for a build --------===//

#ifndef XPGO_UTILS_PROFILECACHE_H
#define XPGO_UTILS_PROFILECACHE_H

#include "llvm/Support/Error.h"
#include <string>
#include <vector>

namespace xpgo {

struct PreparedProfile {
  std::string Path; ///< A checked, indexed profile, which Clang can open.
  std::vector<std::string> Sources;
  std::vector<std::string> Warnings;
};

/// \p Path is whatever the user gave to -fprofile-use.
llvm::Expected<PreparedProfile> prepareProfile(llvm::StringRef Path);

} // namespace xpgo

#endif
