//===- FlowBalance.h - Make counts add up, changing them little -----------===//

#ifndef XPGO_PROFILE_FLOWBALANCE_H
#define XPGO_PROFILE_FLOWBALANCE_H

#include "Profile/CountSolver.h"

namespace xpgo {

struct EdgeEstimate {
  uint64_t Count = 0;
  bool IsMeasured = false;
};

/// Counts in which what enters a block leaves it. Only a block with no way to
/// an exit may keep some. Selects are left empty.
FlowCounts balanceFlow(const FlowGraph &Graph,
                       llvm::ArrayRef<EdgeEstimate> Estimates);

/// For a profile with lost updates, or with no count of the calls that leaked.
FlowCounts repairCounts(const FlowGraph &Graph, const FlowCounts &Solved);

} // namespace xpgo

#endif
