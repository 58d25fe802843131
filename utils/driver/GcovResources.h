//===- GcovResources.h - Make Clang link xpgo's gcov runtime --------------===//

#ifndef XPGO_UTILS_DRIVER_GCOVRESOURCES_H
#define XPGO_UTILS_DRIVER_GCOVRESOURCES_H

#include "Target.h"

namespace xpgo {

/// With --coverage, Clang puts its own profile runtime on the link line even
/// under -noprofilelib, and on most targets that file does not exist. This
/// returns a folder for -resource-dir: links to Clang's, but with \p Library in
/// that runtime's place.
llvm::Expected<std::string> resourcesForGcov(const Target &For,
                                             const std::string &Library);

} // namespace xpgo

#endif
