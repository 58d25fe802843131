//===- HotSet.h - Keep a spin loop from deciding what is hot --------------===//

#ifndef XPGO_PROFILE_HOTSET_H
#define XPGO_PROFILE_HOTSET_H

#include "Profile/IndexedProfile.h"

namespace xpgo {

/// The summary that \p Profile would have without its few towering counts, or
/// null if it has none.
std::unique_ptr<llvm::ProfileSummary>
summaryWithoutPeaks(const IndexedProfile &Profile, bool ContextSensitive);

} // namespace xpgo

#endif
