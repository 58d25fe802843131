//===- ProfileModes.h - What each of Clang's profile modes needs ----------===//

#ifndef XPGO_UTILS_PROFILEMODES_H
#define XPGO_UTILS_PROFILEMODES_H

#include "Installation.h"
#include "Invocation.h"

namespace xpgo {

/// Adds the options that the requested modes need, or refuses one of them.
llvm::Error addModeOptions(const Installation &Install, const Invocation &Asked,
                           Command &Added);

} // namespace xpgo

#endif
