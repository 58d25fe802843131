//===- CountedCopy.h - Give a function a second body, which counts --------===//

#ifndef XPGO_BURSTS_COUNTEDCOPY_H
#define XPGO_BURSTS_COUNTEDCOPY_H

#include "llvm/ADT/ArrayRef.h"

namespace llvm {
class BasicBlock;
class Function;
} // namespace llvm

namespace xpgo {

/// Whether \p F's code may stand in the program twice.
bool canCopy(const llvm::Function &F);

/// Moves \p F's pending counts to a copy, which it enters when a sample is due:
/// at its entry, or at one of \p Checkpoints.
void makeCountedCopy(llvm::Function &F,
                     llvm::ArrayRef<llvm::BasicBlock *> Checkpoints);

} // namespace xpgo

#endif
