//===- UniqueStems.cpp - What unique names would call a C function --------===//

#include "UniqueStems.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Mangle.h"

using namespace clang;

namespace xpgo {

llvm::StringMap<std::string> askClangForUniqueStems(ASTContext &Context) {
  llvm::StringMap<std::string> Stems;
  if (Context.getLangOpts().CPlusPlus)
    return Stems;
  std::unique_ptr<MangleContext> Mangler(Context.createMangleContext());
  Mangler->needsUniqueInternalLinkageNames();
  for (const Decl *Each : Context.getTranslationUnitDecl()->decls()) {
    const auto *Function = dyn_cast<FunctionDecl>(Each);
    if (!Function || !Function->doesThisDeclarationHaveABody() ||
        Function->isInvalidDecl() || !Function->getIdentifier() ||
        !Mangler->isUniqueInternalLinkageDecl(Function))
      continue;
    std::string Stem;
    llvm::raw_string_ostream Out(Stem);
    Mangler->mangleName(Function, Out);
    Stems[Function->getName()] = std::move(Stem);
  }
  return Stems;
}

} // namespace xpgo
