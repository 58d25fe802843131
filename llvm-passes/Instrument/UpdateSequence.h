//===- UpdateSequence.h - An update that the runtime can start again ------===//

#ifndef XPGO_INSTRUMENT_UPDATESEQUENCE_H
#define XPGO_INSTRUMENT_UPDATESEQUENCE_H

#include "llvm/IR/IRBuilder.h"

namespace xpgo {

/// Instructions in a row that load a counter, add to it, and store it in one
/// step. runtime/UpdateEncodings.h has them as machine code.
struct UpdateSequence {
  /// Null if \p F's instruction set has none.
  static const UpdateSequence *of(const llvm::Function &F);

  /// Such a sequence only adds one. Where that would wrap it adds nothing, and
  /// its result is Refusal.
  bool isOfLowHalf() const { return !Add; }

  llvm::Value *emit(llvm::IRBuilderBase &Builder, llvm::Value *Address,
                    llvm::Value *Step) const;

  // $0 is the result, $1 the base, $2 the offset and $3 the step.
  const char *Load, *AddOne, *Add, *Store;
  char Register; ///< The constraint of one that can hold an address.
  int32_t MinOffset, MaxOffset;
  const char *Clobbers = "";
  int32_t Refusal = 0;
};

} // namespace xpgo

#endif
