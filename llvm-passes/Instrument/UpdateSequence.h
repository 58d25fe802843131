//===- UpdateSequence.h - An update that the runtime can start again ------===//

#ifndef XPGO_INSTRUMENT_UPDATESEQUENCE_H
#define XPGO_INSTRUMENT_UPDATESEQUENCE_H

#include "llvm/IR/IRBuilder.h"

namespace xpgo {

/// Three instructions in a row, which load, add to and store a register's worth
/// of a counter. runtime/UpdateEncodings.h has them as machine code.
struct UpdateSequence {
  /// Null if \p F's instruction set has none.
  static const UpdateSequence *of(const llvm::Function &F);

  /// Returns the sum.
  llvm::Value *emit(llvm::IRBuilderBase &Builder, llvm::Value *Address,
                    llvm::Value *Step) const;

  // $0 is the value, $1 the base, $2 the offset and $3 the step.
  const char *Load, *AddOne, *Add, *Store;
  char Register; ///< The constraint of one that can hold an address.
  int32_t MinOffset, MaxOffset;
};

} // namespace xpgo

#endif
