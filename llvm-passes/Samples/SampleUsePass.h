//===- SampleUsePass.h - Apply a sample profile to a module ---------------===//

#ifndef XPGO_SAMPLES_SAMPLEUSEPASS_H
#define XPGO_SAMPLES_SAMPLEUSEPASS_H

#include "Options.h"
#include "llvm/IR/PassManager.h"
#include "llvm/Pass.h"

namespace xpgo {

/// Runs LLVM's sample loader on a profile that has the module's own names.
class SampleUsePass : public llvm::PassInfoMixin<SampleUsePass> {
public:
  SampleUsePass(Options Config, llvm::ThinOrFullLTOPhase Phase, bool Optimizes)
      : Config(std::move(Config)), Phase(Phase), Optimizes(Optimizes) {}
  llvm::PreservedAnalyses run(llvm::Module &M,
                              llvm::ModuleAnalysisManager &MAM);
  static bool isRequired() { return true; }

private:
  llvm::Error apply(llvm::Module &M, llvm::ModuleAnalysisManager &MAM) const;

  Options Config;
  llvm::ThinOrFullLTOPhase Phase;
  bool Optimizes;
};

} // namespace xpgo

#endif
