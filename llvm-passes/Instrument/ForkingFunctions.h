//===- ForkingFunctions.h - Functions in which a child process starts -----===//

#ifndef XPGO_INSTRUMENT_FORKINGFUNCTIONS_H
#define XPGO_INSTRUMENT_FORKINGFUNCTIONS_H

#include "llvm/IR/Module.h"

namespace xpgo {

/// Marks the callees that the front end suspects of forking.
void recordMayFork(llvm::Module &M, llvm::ArrayRef<std::string> Symbols);

/// The functions with a call that may return in both a parent and its child,
/// as far as direct calls, names and those marks tell. A function that other
/// modules may also define is included only if all of them would include it.
llvm::SmallVector<llvm::Function *> findForkingFunctions(llvm::Module &M);

} // namespace xpgo

#endif
