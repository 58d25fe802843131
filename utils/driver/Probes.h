//===- Probes.h - Recognise a build system's test of the compiler ---------===//

#ifndef XPGO_UTILS_PROBES_H
#define XPGO_UTILS_PROBES_H

#include "Invocation.h"

namespace xpgo {

/// Whether this builds one of the throwaway programs that Autoconf, libtool,
/// CMake and Meson run while they configure. They get the user's profile flags,
/// but are no part of the user's program.
bool isProbe(const Invocation &Asked);

} // namespace xpgo

#endif
