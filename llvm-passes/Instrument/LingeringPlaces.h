//===- LingeringPlaces.h - Where a thread may stay for long ---------------===//

#ifndef XPGO_INSTRUMENT_LINGERINGPLACES_H
#define XPGO_INSTRUMENT_LINGERINGPLACES_H

#include "llvm/ADT/DenseSet.h"
#include "llvm/IR/Function.h"

namespace xpgo {

/// The instructions before which \p F listens for a recall. None is a marker.
/// It may add empty blocks.
llvm::SmallVector<llvm::Instruction *> findLingeringPlaces(llvm::Function &F);

llvm::DenseSet<const llvm::Function *> findRecursiveFunctions(llvm::Module &M);

} // namespace xpgo

#endif
