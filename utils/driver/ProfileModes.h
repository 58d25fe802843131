//===- ProfileModes.h - What each of Clang's profile modes needs ----------===//

#ifndef XPGO_UTILS_PROFILEMODES_H
#define XPGO_UTILS_PROFILEMODES_H

#include "Installation.h"
#include "Invocation.h"

namespace xpgo {

/// Adds the options that the requested modes need. \p Profile is the one that
/// was prepared for -fprofile-use, if any.
void addModeOptions(const Installation &Install, const Invocation &Asked,
                    llvm::StringRef Profile, Command &Added);

/// Gives \p Option to xpgo's passes in the compiler.
void addPassOption(Command &Added, const std::string &Option);

} // namespace xpgo

#endif
