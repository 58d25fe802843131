//===- BoundTripCountsPass.h - Keep the unroller from running away --------===//

#ifndef XPGO_USE_BOUNDTRIPCOUNTSPASS_H
#define XPGO_USE_BOUNDTRIPCOUNTSPASS_H

#include "llvm/IR/PassManager.h"

namespace xpgo {

/// LLVM adds a loop's estimated trip count to the rounds that it has peeled, in
/// 32 bits. If that wraps, it peels four billion more.
struct BoundTripCountsPass : llvm::PassInfoMixin<BoundTripCountsPass> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &FAM);
};

} // namespace xpgo

#endif
