//===- PrepareMarkersPass.h - Ready the markers for the optimiser ---------===//

#ifndef XPGO_INSTRUMENT_PREPAREMARKERSPASS_H
#define XPGO_INSTRUMENT_PREPAREMARKERSPASS_H

#include "llvm/IR/PassManager.h"

namespace xpgo {

/// Runs where stock Clang lowers. It notes the shapes that only the markers
/// tell (those of Clang's front end), and lets the optimiser see past them.
struct PrepareMarkersPass : llvm::PassInfoMixin<PrepareMarkersPass> {
  explicit PrepareMarkersPass(bool IsSampled) : IsSampled(IsSampled) {}
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }

  bool IsSampled;
};

} // namespace xpgo

#endif
