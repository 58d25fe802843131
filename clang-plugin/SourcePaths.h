//===- SourcePaths.h - Locations as a coverage mapping has them -----------===//

#ifndef XPGO_CLANG_PLUGIN_SOURCEPATHS_H
#define XPGO_CLANG_PLUGIN_SOURCEPATHS_H

#include "Coverage/CountPlan.h"
#include "clang/Basic/SourceLocation.h"

namespace clang {
class ASTContext;
} // namespace clang

namespace xpgo {

class SourcePaths {
public:
  /// Paths start in the innermost file or macro that holds all of \p Function.
  SourcePaths(const clang::ASTContext &Context, clang::SourceRange Function);

  /// Leaves out the macros' arguments, and the token's own end.
  SourcePath startOf(clang::SourceLocation Token) const;
  SourcePath extentOf(clang::SourceLocation Token) const;

private:
  /// The token, then each macro use or #include around it, up to the root.
  llvm::SmallVector<clang::SourceRange, 4>
  outwardsFrom(clang::SourceLocation Token) const;
  Position positionOf(clang::SourceLocation Token) const;

  Position endOf(clang::SourceLocation Token) const;

  const clang::ASTContext &Context;
  const clang::SourceManager &Sources;
  clang::FileID Root;
};

} // namespace xpgo

#endif
