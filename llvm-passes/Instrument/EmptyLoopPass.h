//===- EmptyLoopPass.h - Count an empty loop's trips in one step ----------===//

#ifndef XPGO_INSTRUMENT_EMPTYLOOPPASS_H
#define XPGO_INSTRUMENT_EMPTYLOOPPASS_H

#include "llvm/Transforms/Scalar/LoopPassManager.h"

namespace xpgo {

/// Runs just before LLVM deletes dead loops.
struct EmptyLoopPass : llvm::PassInfoMixin<EmptyLoopPass> {
  llvm::PreservedAnalyses run(llvm::Loop &L, llvm::LoopAnalysisManager &,
                              llvm::LoopStandardAnalysisResults &Analyses,
                              llvm::LPMUpdater &);
};

} // namespace xpgo

#endif
