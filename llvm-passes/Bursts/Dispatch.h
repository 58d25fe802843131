//===- Dispatch.h - What sampling knows of an interpreter's loop ----------===//

#ifndef XPGO_BURSTS_DISPATCH_H
#define XPGO_BURSTS_DISPATCH_H

#include "llvm/IR/Instructions.h"
#include "llvm/IR/PassManager.h"

namespace xpgo {

using Edge = std::pair<llvm::BasicBlock *, llvm::BasicBlock *>;

/// The edges on which the program that \p Dispatch interprets may jump. There
/// are none unless a burst can go on through \p Dispatch, and will meet one.
llvm::SmallVector<Edge>
findInterpretedJumps(llvm::IndirectBrInst &Dispatch,
                     llvm::FunctionAnalysisManager &FAM);

/// Replaces the copy of such a dispatch with a switch, since copied blocks have
/// no addresses.
void turnIntoSwitch(
    llvm::IndirectBrInst &Copy,
    llvm::function_ref<llvm::BasicBlock *(llvm::BasicBlock *)> CopyOf);

} // namespace xpgo

#endif
