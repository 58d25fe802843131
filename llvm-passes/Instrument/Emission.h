//===- Emission.h - Small pieces of IR that lowering is made of -----------===//

#ifndef XPGO_INSTRUMENT_EMISSION_H
#define XPGO_INSTRUMENT_EMISSION_H

#include "llvm/IR/IRBuilder.h"

namespace xpgo {

/// These two leave \p Builder in a new block, which runs if \p Condition holds.
void enterIf(llvm::IRBuilderBase &Builder, llvm::Value *Condition,
             llvm::MDNode *Weights = nullptr);
void enterRarePath(llvm::IRBuilderBase &Builder, llvm::Value *Condition);

/// It stays where it is put, and no sanitizer looks at it.
llvm::Value *emitAssembly(llvm::IRBuilderBase &Builder, llvm::Type *Result,
                          llvm::StringRef Text, llvm::StringRef Constraints,
                          llvm::ArrayRef<llvm::Value *> Operands);

/// A copy of the integer \p Known, which the back end cannot fold into its
/// uses.
llvm::Value *hideOrigin(llvm::IRBuilderBase &Builder, llvm::Value *Known);

/// Into a base and a constant offset.
std::pair<llvm::Value *, int64_t> splitAddress(llvm::Value *Address,
                                               const llvm::DataLayout &Layout);

} // namespace xpgo

#endif
