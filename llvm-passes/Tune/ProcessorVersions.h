//===- ProcessorVersions.h - Hot functions for newer processors -----------===//

#ifndef XPGO_TUNE_PROCESSORVERSIONS_H
#define XPGO_TUNE_PROCESSORVERSIONS_H

#include "llvm/IR/PassManager.h"

namespace xpgo {

/// Runs before the vectoriser. Copies a function that might gain.
struct CopyForProcessorPass : llvm::PassInfoMixin<CopyForProcessorPass> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &FAM);
};

/// Runs last. Puts to use the copies that came out better, and deletes the
/// rest.
struct ChooseVersionsPass : llvm::PassInfoMixin<ChooseVersionsPass> {
  llvm::PreservedAnalyses run(llvm::Module &M,
                              llvm::ModuleAnalysisManager &MAM);
  static bool isRequired() { return true; }
};

} // namespace xpgo

#endif
