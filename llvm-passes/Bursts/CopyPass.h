//===- CopyPass.h - Make busy functions count only in bursts --------------===//

#ifndef XPGO_BURSTS_COPYPASS_H
#define XPGO_BURSTS_COPYPASS_H

#include "llvm/IR/PassManager.h"

namespace xpgo {

/// The functions that it leaves alone count every time that they run.
class CopyForBurstsPass : public llvm::PassInfoMixin<CopyForBurstsPass> {
public:
  /// Its passes make up for what the counts kept the optimiser from doing.
  using Simplifier = std::function<llvm::FunctionPassManager()>;

  explicit CopyForBurstsPass(Simplifier Simplify)
      : Simplify(std::move(Simplify)) {}
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &FAM);

private:
  Simplifier Simplify;
};

} // namespace xpgo

#endif
