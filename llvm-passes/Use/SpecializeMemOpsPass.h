//===- SpecializeMemOpsPass.h - Version memory operations by size ---------===//

#ifndef XPGO_USE_SPECIALIZEMEMOPSPASS_H
#define XPGO_USE_SPECIALIZEMEMOPSPASS_H

#include "llvm/IR/PassManager.h"

namespace xpgo {

/// xpgo-specialize-memops
struct SpecializeMemOpsPass : llvm::PassInfoMixin<SpecializeMemOpsPass> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &FAM);
};

} // namespace xpgo

#endif
