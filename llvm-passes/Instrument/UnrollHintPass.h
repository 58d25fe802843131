//===- UnrollHintPass.h - Unroll a loop as if it had no markers -----------===//

#ifndef XPGO_INSTRUMENT_UNROLLHINTPASS_H
#define XPGO_INSTRUMENT_UNROLLHINTPASS_H

#include "llvm/Transforms/Scalar/LoopPassManager.h"

namespace xpgo {

/// Runs just before LLVM unrolls loops fully.
class UnrollHintPass : public llvm::PassInfoMixin<UnrollHintPass> {
public:
  explicit UnrollHintPass(unsigned OptLevel) : OptLevel(OptLevel) {}
  llvm::PreservedAnalyses run(llvm::Loop &L, llvm::LoopAnalysisManager &,
                              llvm::LoopStandardAnalysisResults &Analyses,
                              llvm::LPMUpdater &) const;

private:
  int OptLevel;
};

} // namespace xpgo

#endif
