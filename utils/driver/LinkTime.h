//===- LinkTime.h - Run xpgo's passes in the linker -----------------------===//

#ifndef XPGO_UTILS_LINKTIME_H
#define XPGO_UTILS_LINKTIME_H

#include "Installation.h"
#include "Invocation.h"

namespace xpgo {

/// Adds what an LTO back end needs, or warns that xpgo cannot run there.
/// \p Profile is the one that was prepared for -fprofile-use, if any.
/// No --plugin-opt may follow these options: it would go to the wrong plugin.
void addLinkTimeOptions(const Installation &Install, const Invocation &Asked,
                        llvm::StringRef Profile, Command &Added);

} // namespace xpgo

#endif
