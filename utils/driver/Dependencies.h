//===- Dependencies.h - Show builds and caches what an object needs -------===//

#ifndef XPGO_UTILS_DEPENDENCIES_H
#define XPGO_UTILS_DEPENDENCIES_H

#include "Installation.h"
#include "Invocation.h"

namespace xpgo {

/// Lists \p Path in the dependency file, if Clang writes one.
void dependOn(llvm::StringRef Path, Command &Added);

/// \p Files are the profiles that were found at \p Named.
void dependOnProfile(llvm::StringRef Named, llvm::ArrayRef<std::string> Files,
                     Command &Added);

llvm::Error dependOnPlugins(const Installation &Install,
                            const Invocation &Asked, Command &Added);

} // namespace xpgo

#endif
