//===- Emission.h - Small pieces of IR that lowering is made of -----------===//

#ifndef XPGO_INSTRUMENT_EMISSION_H
#define XPGO_INSTRUMENT_EMISSION_H

#include "llvm/IR/IRBuilder.h"

namespace xpgo {

/// Leaves \p Builder in a new block, which runs if \p Condition holds.
void enterRarePath(llvm::IRBuilderBase &Builder, llvm::Value *Condition);

/// An empty function that only \p M calls, and that nothing instruments.
llvm::Function *createHelper(llvm::Module &M, llvm::FunctionType *Type,
                             const llvm::Twine &Name);
/// A helper for calling \p Callee, which leaves its own caller's registers
/// alone.
llvm::Function *createThunk(llvm::Module &M, llvm::FunctionType *Type,
                            llvm::StringRef Callee);
llvm::CallInst *callHelper(llvm::IRBuilderBase &Builder, llvm::Function *Helper,
                           llvm::ArrayRef<llvm::Value *> Arguments);

/// A copy of the integer \p Known, which the back end cannot fold into its
/// uses.
llvm::Value *hideOrigin(llvm::IRBuilderBase &Builder, llvm::Value *Known);

/// A search for the shard, or a countdown, doubles the length of a tiny
/// function, which would then often take the processor two fetches.
void alignToCacheLine(llvm::Function &F);

} // namespace xpgo

#endif
