//===- LowerPass.h - Turn markers into code and sections ------------------===//

#ifndef XPGO_INSTRUMENT_LOWERPASS_H
#define XPGO_INSTRUMENT_LOWERPASS_H

#include "Options.h"
#include "llvm/IR/PassManager.h"

namespace xpgo {

/// The second half of xpgo-lower; PrepareMarkersPass must have run.
class LowerPass : public llvm::PassInfoMixin<LowerPass> {
public:
  explicit LowerPass(Options Config) : Config(std::move(Config)) {}
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }

private:
  Options Config;
};

} // namespace xpgo

#endif
