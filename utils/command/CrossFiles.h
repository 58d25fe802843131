//===- CrossFiles.h - Describe a cross target to CMake and Meson ----------===//

#ifndef XPGO_UTILS_CROSSFILES_H
#define XPGO_UTILS_CROSSFILES_H

#include "Target.h"

namespace xpgo {

/// \p Runner is what runs the target's programs, if anything does.
std::string cmakeToolchainFile(const Target &For, const Command &Runner);
std::string mesonCrossFile(const Target &For, llvm::StringRef CC,
                           llvm::StringRef CXX, const Command &Runner);

} // namespace xpgo

#endif
