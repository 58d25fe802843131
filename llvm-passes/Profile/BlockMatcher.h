//===- BlockMatcher.h - Pair a function's blocks with its former ones -----===//

#ifndef XPGO_PROFILE_BLOCKMATCHER_H
#define XPGO_PROFILE_BLOCKMATCHER_H

#include "Profile/Fingerprint.h"

namespace xpgo {

constexpr uint32_t NoBlock = UINT32_MAX;

/// For each block of \p New, the block of \p Old that it was, or NoBlock.
std::vector<uint32_t> matchBlocks(const Fingerprint &Old,
                                  const Fingerprint &New);

} // namespace xpgo

#endif
