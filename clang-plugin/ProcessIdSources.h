//===- ProcessIdSources.h - Callees that may fork, by their types ---------===//

#ifndef XPGO_CLANG_PLUGIN_PROCESSIDSOURCES_H
#define XPGO_CLANG_PLUGIN_PROCESSIDSOURCES_H

#include "clang/AST/ASTMutationListener.h"
#include <string>
#include <vector>

namespace clang {
class ASTContext;
} // namespace clang

namespace xpgo {

/// A wrapper of fork returns a pid_t, which the IR cannot tell from an int.
/// Listening for uses, unlike a search, loads nothing of a precompiled header.
class ProcessIdSources : public clang::ASTMutationListener {
public:
  void DeclarationMarkedUsed(const clang::Decl *Used) override;

  /// Of the functions that return one, other than the system's and getters.
  std::vector<std::string> symbols(clang::ASTContext &Context) const;

private:
  std::vector<const clang::FunctionDecl *> Functions;
};

} // namespace xpgo

#endif
