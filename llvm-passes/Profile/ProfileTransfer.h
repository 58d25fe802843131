//===- ProfileTransfer.h - Carry a profile over to a changed function -----===//

#ifndef XPGO_PROFILE_PROFILETRANSFER_H
#define XPGO_PROFILE_PROFILETRANSFER_H

#include "Profile/BlockMatcher.h"
#include "Profile/FunctionProfile.h"

namespace xpgo {

class ProfileTransfer {
public:
  /// Matches the blocks. Each Profile below is one that was solved on \p Old.
  ProfileTransfer(const Fingerprint &Old, const Fingerprint &New);

  /// From 0 for an unrelated function to 1 for one that is unchanged. Blocks
  /// that ran count for more than those that did not.
  double similarity(const FunctionProfile &Profile) const;

  /// Whether the graph has its old shape, with each block where it was.
  bool isInPlace() const { return IsInPlace; }

  /// \p Expected is as for estimateFlow.
  FunctionProfile apply(const FunctionProfile &Profile,
                        llvm::ArrayRef<double> Expected) const;

private:
  FlowCounts transferFlow(const FunctionProfile &Profile,
                          llvm::ArrayRef<double> Expected) const;

  const Fingerprint &Old;
  const Fingerprint &New;
  std::vector<uint32_t> OldBlocks; ///< For each block of New.
  bool IsInPlace;
};

} // namespace xpgo

#endif
