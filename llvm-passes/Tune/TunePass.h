//===- TunePass.h - Optimisations of hot code that stock Clang lacks ------===//

#ifndef XPGO_TUNE_TUNEPASS_H
#define XPGO_TUNE_TUNEPASS_H

#include "llvm/IR/PassManager.h"

namespace xpgo {

/// Runs last, since the optimiser would undo its work. It also marks the
/// functions that the steps in MachineSteps.h go on with.
struct TunePass : llvm::PassInfoMixin<TunePass> {
  llvm::PreservedAnalyses run(llvm::Module &M,
                              llvm::ModuleAnalysisManager &MAM);
};

} // namespace xpgo

#endif
