//===- ForkCoveragePass.h - Keep source coverage true after a fork --------===//

#ifndef XPGO_INSTRUMENT_FORKCOVERAGEPASS_H
#define XPGO_INSTRUMENT_FORKCOVERAGEPASS_H

#include "llvm/IR/PassManager.h"

namespace xpgo {

/// In functions that fork, counts the regions that Clang's mapping derives. It
/// must see the front end's IR, before PrepareMarkersPass fixes records' sizes.
struct ForkCoveragePass : llvm::PassInfoMixin<ForkCoveragePass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }
};

} // namespace xpgo

#endif
