//===- RuntimeLibrary.h - Build the runtime for a target, once ------------===//

#ifndef XPGO_UTILS_RUNTIMELIBRARY_H
#define XPGO_UTILS_RUNTIMELIBRARY_H

#include "Installation.h"
#include "Target.h"

namespace xpgo {

/// The path of the static library.
llvm::Expected<std::string> runtimeLibrary(const Installation &Install,
                                           const Target &For);

} // namespace xpgo

#endif
