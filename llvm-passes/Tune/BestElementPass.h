//===- BestElementPass.h - Keep a search's best element in a register -----===//

#ifndef XPGO_TUNE_BESTELEMENTPASS_H
#define XPGO_TUNE_BESTELEMENTPASS_H

#include "llvm/IR/PassManager.h"

namespace xpgo {

/// Runs before the vectoriser, on loops that are hot or that count.
struct BestElementPass : llvm::PassInfoMixin<BestElementPass> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &FAM);
};

} // namespace xpgo

#endif
