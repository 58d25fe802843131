//===- LowerPendingPass.h - Turn pending counts into code -----------------===//

#ifndef XPGO_BURSTS_LOWERPENDINGPASS_H
#define XPGO_BURSTS_LOWERPENDINGPASS_H

#include "llvm/IR/PassManager.h"

namespace xpgo {

struct LowerPendingPass : llvm::PassInfoMixin<LowerPendingPass> {
  llvm::PreservedAnalyses run(llvm::Module &M,
                              llvm::ModuleAnalysisManager &MAM);
  static bool isRequired() { return true; }
};

} // namespace xpgo

#endif
