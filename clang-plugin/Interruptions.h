//===- Interruptions.h - Code that may not finish exactly once ------------===//

#ifndef XPGO_CLANG_PLUGIN_INTERRUPTIONS_H
#define XPGO_CLANG_PLUGIN_INTERRUPTIONS_H

#include "llvm/ADT/DenseMap.h"

namespace clang {
class ASTContext;
class Decl;
class Expr;
class FunctionDecl;
class Stmt;
} // namespace clang

namespace xpgo {

/// A call may exit, throw, jump away, wait for ever, reset the counters or
/// return twice. Each one that is known not to saves a counter.
class Interruptions {
public:
  explicit Interruptions(const clang::ASTContext &Context) : Context(Context) {}

  /// Whether \p S may, leaving aside its operands and its loops. Code that
  /// other files compile too must get the same counters in each, so it must not
  /// rely on callees' bodies, of which each file sees others.
  bool mayInterrupt(const clang::Stmt &S, bool UseBodies);

  /// Whether code runs when \p D goes out of scope.
  bool hasCleanup(const clang::Decl &D) const;

  /// The value of a condition that Clang folds.
  std::optional<bool> constantValue(const clang::Expr &Condition) const;

private:
  bool alwaysReturns(const clang::FunctionDecl *Callee, bool UseBodies);
  bool alwaysFinishes(const clang::Stmt *S);

  const clang::ASTContext &Context;
  llvm::DenseMap<const clang::FunctionDecl *, bool> BodyFinishes;
};

} // namespace xpgo

#endif
