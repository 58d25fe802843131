//===- WholeProgram.h - Add LTO to a build that does not ask for it -------===//

#ifndef XPGO_UTILS_WHOLEPROGRAM_H
#define XPGO_UTILS_WHOLEPROGRAM_H

#include "Installation.h"
#include "Invocation.h"

namespace xpgo {

/// Does what \p Asked says with LTO, by running \p Driver with more options.
/// Returns the exit status, or nothing if the caller must do it plainly.
std::optional<int> buildWithLTO(const Installation &Install,
                                const Command &Driver, const Invocation &Asked);

/// Makes the linker keep hot functions together.
void addHotOrdering(const Invocation &Asked, Command &Added);

} // namespace xpgo

#endif
