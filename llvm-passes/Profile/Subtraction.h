//===- Subtraction.h - What a profile has gained --------------------------===//

#ifndef XPGO_PROFILE_SUBTRACTION_H
#define XPGO_PROFILE_SUBTRACTION_H

#include "Profile/FunctionTable.h"
#include "Profile/IndexedProfile.h"

namespace xpgo {

/// Adds to \p Sum what each record of \p Now has gained since \p Earlier. No
/// gain is below zero.
void addDifference(FunctionTable &Sum, FunctionTable &Now,
                   const std::optional<IndexedProfile> &Earlier);

} // namespace xpgo

#endif
