//===- HotCount.h - Tell the code generator what counts as hot ------------===//

#ifndef XPGO_TUNE_HOTCOUNT_H
#define XPGO_TUNE_HOTCOUNT_H

#include "llvm/IR/Function.h"

namespace xpgo {

constexpr llvm::StringLiteral HotCountAttribute = "xpgo-hot-count";

inline void markForTuning(llvm::Function &F, uint64_t HotCount) {
  F.addFnAttr(HotCountAttribute, std::to_string(HotCount));
}

/// A block that ran this often is hot. Zero if \p F is not to be tuned.
inline uint64_t hotCountOf(const llvm::Function &F) {
  return F.getFnAttributeAsParsedInteger(HotCountAttribute);
}

} // namespace xpgo

#endif
