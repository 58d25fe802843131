//===- ProfileModes.h - What each of Clang's profile modes needs ----------===//

#ifndef XPGO_UTILS_PROFILEMODES_H
#define XPGO_UTILS_PROFILEMODES_H

#include "Invocation.h"

namespace xpgo {

/// Fails for modes that Clang's driver takes together, and then crashes on.
llvm::Error checkModes(const Invocation &Asked);

/// Adds the compiler's options that the requested modes need.
void addModeOptions(const Invocation &Asked, Command &Added);

/// Gives \p Option to xpgo's passes in the compiler.
void addPassOption(Command &Added, const std::string &Option);

} // namespace xpgo

#endif
