//===- Account.h - How much of the profile applied to one file ------------===//

#ifndef XPGO_USE_ACCOUNT_H
#define XPGO_USE_ACCOUNT_H

#include "FunctionFlow.h"
#include "Profile/ProfileMatcher.h"

namespace xpgo {

/// Gives a remark for each function and one for the file, and warns if much
/// was lost. \p TotalWeight is that of the whole profile.
void giveAccount(llvm::ArrayRef<FunctionFlow> Flows, const FileMatch &Matches,
                 uint64_t TotalWeight, bool IsSecondRound);

} // namespace xpgo

#endif
