//===- Probes.h - Mark places in the syntax tree for the passes -----------===//

#ifndef XPGO_CLANG_PLUGIN_PROBES_H
#define XPGO_CLANG_PLUGIN_PROBES_H

#include "Coverage/CountPlan.h"
#include "clang/Basic/SourceLocation.h"

namespace clang {
class ASTContext;
class Decl;
class Expr;
class FunctionDecl;
class Stmt;
} // namespace clang

namespace xpgo {

/// A probe is a call that does nothing. It changes neither Clang's counters and
/// hash nor what is a constant expression. A label, which Clang would count by
/// itself, would also keep code alive that a constant condition rules out.
class Probes {
public:
  explicit Probes(clang::ASTContext &Context);

  /// At the start of what follows, or nowhere, it adds no region to Clang's.
  clang::Expr *counting(CountID ID, clang::SourceLocation At = {}) const;
  clang::Expr *carrying(const CountPlan &Plan) const;

  /// `Probe, E`
  clang::Expr *before(clang::Expr *E, CountID ID) const;
  /// A block of \p Statements that takes the place of \p Old.
  clang::Stmt *block(llvm::ArrayRef<clang::Stmt *> Statements,
                     const clang::Stmt &Old) const;

  static bool isProbe(const clang::Stmt *S);

private:
  clang::Expr *call(clang::Expr *Text, CountID ID,
                    clang::SourceLocation At) const;

  clang::ASTContext &Context;
  clang::FunctionDecl *Callee;
};

} // namespace xpgo

#endif
