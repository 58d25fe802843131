//===- CheckABIPass.h - Check instrumentation's calls against the ABI -----===//

#ifndef XPGO_CHECKABIPASS_H
#define XPGO_CHECKABIPASS_H

#include "llvm/IR/PassManager.h"

namespace xpgo {

/// xpgo-check-abi: an error for each runtime function that some function calls
/// without extending an integer as the target requires.
struct CheckABIPass : llvm::PassInfoMixin<CheckABIPass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }
};

} // namespace xpgo

#endif
