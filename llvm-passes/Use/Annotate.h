//===- Annotate.h - Write a function's counts into its IR -----------------===//

#ifndef XPGO_USE_ANNOTATE_H
#define XPGO_USE_ANNOTATE_H

#include "FunctionFlow.h"
#include "Profile/FunctionProfile.h"

namespace llvm {
class ProfileSummaryInfo;
} // namespace llvm

namespace xpgo {

/// Sets the entry count, weights, value profiles and hot or cold attributes.
void annotate(const FunctionFlow &Flow, const FunctionProfile &Profile,
              const llvm::ProfileSummaryInfo &Summary,
              llvm::FunctionAnalysisManager &FAM);

} // namespace xpgo

#endif
