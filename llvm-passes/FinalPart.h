//===- FinalPart.h - Add passes where the pipeline ends in machine code ---===//

#ifndef XPGO_FINALPART_H
#define XPGO_FINALPART_H

#include "llvm/IR/PassManager.h"
#include "llvm/Passes/OptimizationLevel.h"

namespace llvm {
class PassBuilder;
} // namespace llvm

namespace xpgo {

template <typename Unit>
using FinalStep = std::function<void(Unit &, llvm::PassManager<Unit> &,
                                     llvm::OptimizationLevel)>;

/// Under LTO the steps wait for the link, except in a fat object's machine
/// code.
void scheduleInFinalPart(llvm::PassBuilder &Builder,
                         const FinalStep<llvm::Function> &BeforeVectorizer,
                         const FinalStep<llvm::Module> &AtEnd);

} // namespace xpgo

#endif
