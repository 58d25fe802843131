//===- ProcessIdSources.cpp - Callees that may fork, by their types -------===//

#include "ProcessIdSources.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclCXX.h"
#include "clang/AST/Mangle.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace xpgo {

static bool isProcessId(QualType Type) {
  while (const auto *Alias = Type->getAs<TypedefType>()) {
    if (Alias->getDecl()->getName().ltrim('_') == "pid_t")
      return true;
    Type = Alias->desugar();
  }
  return false;
}

void ProcessIdSources::DeclarationMarkedUsed(const Decl *Used) {
  const auto *Function = dyn_cast<FunctionDecl>(Used);
  const auto *Method = dyn_cast<CXXMethodDecl>(Used);
  if (Function && isProcessId(Function->getReturnType()) &&
      !(Method && Method->isConst()))
    Functions.push_back(Function);
}

std::vector<std::string> ProcessIdSources::symbols(ASTContext &Context) const {
  std::vector<std::string> Symbols;
  for (const FunctionDecl *Function : Functions)
    if (!Function->isInvalidDecl() && !Function->isDependentContext() &&
        !Context.getSourceManager().isInSystemHeader(
            Function->getFirstDecl()->getLocation()))
      Symbols.push_back(ASTNameGenerator(Context).getName(Function));
  return Symbols;
}

} // namespace xpgo
