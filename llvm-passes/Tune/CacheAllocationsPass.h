//===- CacheAllocationsPass.h - A fast path for hot allocations -----------===//

#ifndef XPGO_TUNE_CACHEALLOCATIONSPASS_H
#define XPGO_TUNE_CACHEALLOCATIONSPASS_H

#include "llvm/IR/PassManager.h"

namespace xpgo {

struct CacheAllocationsPass : llvm::PassInfoMixin<CacheAllocationsPass> {
  llvm::PreservedAnalyses run(llvm::Module &M,
                              llvm::ModuleAnalysisManager &MAM);
};

} // namespace xpgo

#endif
