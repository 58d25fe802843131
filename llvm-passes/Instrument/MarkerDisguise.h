//===- MarkerDisguise.h - Hide a loop's markers from one pass -------------===//

#ifndef XPGO_INSTRUMENT_MARKERDISGUISE_H
#define XPGO_INSTRUMENT_MARKERDISGUISE_H

#include "llvm/IR/PassManager.h"

namespace xpgo {

/// The two run on either side of a pass that uses LoopAccessAnalysis.
struct DisguiseMarkersPass : llvm::PassInfoMixin<DisguiseMarkersPass> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &FAM);
  static bool isRequired() { return true; }
};

struct RevealMarkersPass : llvm::PassInfoMixin<RevealMarkersPass> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &);
  static bool isRequired() { return true; }
};

} // namespace xpgo

#endif
