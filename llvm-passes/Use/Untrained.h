//===- Untrained.h - Keep code that training did not see from turning cold ===//

#ifndef XPGO_USE_UNTRAINED_H
#define XPGO_USE_UNTRAINED_H

#include "FunctionFlow.h"
#include "Profile/ProfileMatcher.h"

namespace xpgo {

/// New or changed code may call a function that training never or seldom did,
/// or that was inlined then. Raises its counts, or drops them if all are zero.
void followNewCalls(llvm::ArrayRef<FunctionFlow> Flows, FileMatch &File);

/// For partial training: drops the counts of a function that is cold, and
/// gives each branch that was never taken enough not to be.
void distrustColdness(const FlowGraph &Graph, Match &Found, uint64_t ColdCount);

/// In a large program, LLVM optimises all that is not known to be hot for size.
/// This confines that to what is known to be cold.
void sparePresumedCold();

} // namespace xpgo

#endif
