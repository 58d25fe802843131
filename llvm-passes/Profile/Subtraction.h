//===- Subtraction.h - What a profile has gained --------------------------===//

#ifndef XPGO_PROFILE_SUBTRACTION_H
#define XPGO_PROFILE_SUBTRACTION_H

#include "Profile/FunctionTable.h"
#include "Profile/IndexedProfile.h"

namespace xpgo {

/// Takes from \p Counts what \p Earlier has of the same records. No count goes
/// below zero.
void subtract(FunctionTable &Counts, const IndexedProfile &Earlier);

} // namespace xpgo

#endif
