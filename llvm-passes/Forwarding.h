//===- Forwarding.h - Hand a call on to a copy of its function ------------===//

#ifndef XPGO_FORWARDING_H
#define XPGO_FORWARDING_H

#include "llvm/IR/IRBuilder.h"

namespace xpgo {

/// Whether a copy that \p F calls can do all that \p F would.
bool canForward(const llvm::Function &F);

/// Makes \p F start with `if (Condition) return Copy(...);`.
void forwardIf(
    llvm::Function &F, llvm::Function &Copy, llvm::MDNode *BranchWeights,
    llvm::function_ref<llvm::Value *(llvm::IRBuilderBase &)> EmitCondition);

/// Leaves \p Builder in a new entry block, which holds only the allocas and has
/// no terminator yet. Returns the old one.
llvm::BasicBlock *startAnew(llvm::Function &F, llvm::IRBuilderBase &Builder);
/// Whether that was done to \p F.
bool forwards(const llvm::Function &F);

} // namespace xpgo

#endif
