//===- LingeringPlaces.h - Where a thread may stay for long ---------------===//

#ifndef XPGO_INSTRUMENT_LINGERINGPLACES_H
#define XPGO_INSTRUMENT_LINGERINGPLACES_H

#include "llvm/IR/Function.h"

namespace xpgo {

/// The instructions before which \p F listens for a recall. None is a marker.
llvm::SmallVector<llvm::Instruction *> findLingeringPlaces(llvm::Function &F);

} // namespace xpgo

#endif
