//===- StockCounters.h - The numbers of Clang's own counters --------------===//

#ifndef XPGO_CLANG_PLUGIN_STOCKCOUNTERS_H
#define XPGO_CLANG_PLUGIN_STOCKCOUNTERS_H

#include "llvm/ADT/DenseMap.h"
#include <optional>

namespace clang {
class Decl;
class Expr;
class Stmt;
} // namespace clang

namespace xpgo {

/// Clang numbers a function's counters in the order of its syntax tree. That
/// order is part of the profile format, so it does not change.
class StockCounters {
public:
  explicit StockCounters(const clang::Decl &Function);

  /// Of a branching statement, an operator, or the right side of `&&` or `||`.
  std::optional<uint32_t> of(const clang::Stmt *S) const;
  uint32_t size() const { return Size; }

private:
  llvm::DenseMap<const clang::Stmt *, uint32_t> Numbers;
  uint32_t Size = 0;
};

/// Whether Clang looks for conditions inside \p E rather than at \p E: it is
/// `&&` or `||`, perhaps in parentheses or negated.
bool isCompoundCondition(const clang::Expr *E);

} // namespace xpgo

#endif
