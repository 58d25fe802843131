//===- CountPlanner.h - Work out how to count a function truly ------------===//

#ifndef XPGO_CLANG_PLUGIN_COUNTPLANNER_H
#define XPGO_CLANG_PLUGIN_COUNTPLANNER_H

namespace clang {
class Decl;
} // namespace clang

namespace xpgo {

class Interruptions;
class Probes;

/// Puts probes and a CountPlan in the body of \p Function, and in the blocks
/// and OpenMP regions in it. Clang must not have generated its code yet.
void planCounts(clang::Decl &Function, const Probes &Marks,
                Interruptions &Calls);

} // namespace xpgo

#endif
