//===- CopyPass.h - Make busy functions count only in bursts --------------===//

#ifndef XPGO_BURSTS_COPYPASS_H
#define XPGO_BURSTS_COPYPASS_H

#include "llvm/IR/PassManager.h"

namespace xpgo {

/// The functions that it leaves alone count every time that they run.
class CopyForBurstsPass : public llvm::PassInfoMixin<CopyForBurstsPass> {
public:
  /// \p Simplify makes up for what the counts kept the optimiser from doing.
  explicit CopyForBurstsPass(
      std::shared_ptr<llvm::FunctionPassManager> Simplify)
      : Simplify(std::move(Simplify)) {}
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &FAM);

private:
  std::shared_ptr<llvm::FunctionPassManager> Simplify;
};

} // namespace xpgo

#endif
