//===- Checkpoints.h - Choose where a burst may start and end -------------===//

#ifndef XPGO_BURSTS_CHECKPOINTS_H
#define XPGO_BURSTS_CHECKPOINTS_H

#include "llvm/IR/PassManager.h"

namespace xpgo {

/// The blocks of \p F, besides its entry, that should start with a countdown.
/// It may split edges to make them.
llvm::SmallVector<llvm::BasicBlock *>
chooseCheckpoints(llvm::Function &F, llvm::FunctionAnalysisManager &FAM);

} // namespace xpgo

#endif
