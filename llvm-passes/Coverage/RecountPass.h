//===- RecountPass.h - Make source coverage's counts true -----------------===//

#ifndef XPGO_COVERAGE_RECOUNTPASS_H
#define XPGO_COVERAGE_RECOUNTPASS_H

#include "llvm/IR/PassManager.h"

namespace xpgo {

/// Carries out the plans that the plugin left in functions, and removes its
/// probes. It must run before anything changes Clang's IR.
struct RecountPass : llvm::PassInfoMixin<RecountPass> {
  static llvm::PreservedAnalyses run(llvm::Module &M,
                                     llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }
};

} // namespace xpgo

#endif
