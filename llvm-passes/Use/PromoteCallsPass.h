//===- PromoteCallsPass.h - Call an indirect call's usual targets directly ===//

#ifndef XPGO_USE_PROMOTECALLSPASS_H
#define XPGO_USE_PROMOTECALLSPASS_H

#include "llvm/IR/PassManager.h"

namespace xpgo {

/// xpgo-promote-calls
struct PromoteCallsPass : llvm::PassInfoMixin<PromoteCallsPass> {
  llvm::PreservedAnalyses run(llvm::Module &M,
                              llvm::ModuleAnalysisManager &MAM);
};

} // namespace xpgo

#endif
