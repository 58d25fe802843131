//===- LingeringPlaces.h - Where a thread may stay for long ---------------===//

#ifndef XPGO_INSTRUMENT_LINGERINGPLACES_H
#define XPGO_INSTRUMENT_LINGERINGPLACES_H

#include "llvm/ADT/DenseSet.h"
#include "llvm/IR/Function.h"

namespace xpgo {

/// The instructions before which \p F listens for a recall. None is a marker.
llvm::SmallVector<llvm::Instruction *> findLingeringPlaces(llvm::Function &F);

/// The functions that \p Callers call in a loop, and those that call
/// themselves.
llvm::DenseSet<const llvm::Function *>
findRepeatedCallees(llvm::ArrayRef<llvm::Function *> Callers);

} // namespace xpgo

#endif
