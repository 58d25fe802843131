//===- CoverageRun.h - Build with a coverage mapping, and test ------------===//

#ifndef XPGO_UTILS_COVERAGERUN_H
#define XPGO_UTILS_COVERAGERUN_H

#include "CoverageSet.h"
#include "Workspace.h"

namespace xpgo {

llvm::Error buildForCoverage(const Workspace &Work, llvm::StringRef Script,
                             bool WithDecisions);

/// Runs \p Script on the last build, from no counts. A StepFailure leaves
/// counts to collect.
llvm::Error runTests(Workspace &Work, llvm::StringRef Script);

/// Adds all that the build compiled to \p Set, with the tests' counts.
llvm::Error collectCoverage(const Workspace &Work, CoverageSet &Set);

} // namespace xpgo

#endif
