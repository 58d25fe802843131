//===- MappingRewriter.h - Apply a plan to a coverage mapping -------------===//

#ifndef XPGO_COVERAGE_MAPPINGREWRITER_H
#define XPGO_COVERAGE_MAPPINGREWRITER_H

#include "Coverage/CountPlan.h"
#include "llvm/ProfileData/Coverage/CoverageMapping.h"

namespace xpgo {

/// Replaces the counts of \p Regions with sums, and adds the regions that are
/// missing. Returns the counts that need counters, which follow Clang's in that
/// order. \p IsEmitted says whether a probe is in the IR.
std::vector<CountID>
rewriteMapping(const CountPlan &Plan,
               llvm::function_ref<bool(CountID)> IsEmitted,
               std::vector<llvm::coverage::CounterExpression> &Expressions,
               std::vector<llvm::coverage::CounterMappingRegion> &Regions);

} // namespace xpgo

#endif
