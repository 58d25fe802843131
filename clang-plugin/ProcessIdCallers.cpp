//===- ProcessIdCallers.cpp - Functions that may fork, by types -----------===//

#include "ProcessIdCallers.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/Mangle.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace xpgo {
namespace {

bool isProcessId(QualType Type) {
  while (const auto *Alias = Type->getAs<TypedefType>()) {
    if (Alias->getDecl()->getName().ltrim('_') == "pid_t")
      return true;
    Type = Alias->desugar();
  }
  return false;
}

/// The IR shows what an inline function does, and libc's names are known.
bool isPlainQuery(const FunctionDecl &Callee, const SourceManager &Sources) {
  const auto *Method = dyn_cast<CXXMethodDecl>(&Callee);
  return (Method && Method->isConst()) || Callee.isInlined() ||
         !Callee.isExternallyVisible() ||
         Sources.isInSystemHeader(Callee.getFirstDecl()->getLocation());
}

struct CallerFinder : DynamicRecursiveASTVisitor {
  explicit CallerFinder(const SourceManager &Sources) : Sources(Sources) {
    ShouldVisitTemplateInstantiations = true;
  }

  bool TraverseDecl(Decl *Each) override {
    auto *Function = dyn_cast_or_null<FunctionDecl>(Each);
    llvm::SaveAndRestore Outer(Current, Function ? Function : Current);
    return DynamicRecursiveASTVisitor::TraverseDecl(Each);
  }

  bool TraverseLambdaExpr(LambdaExpr *Lambda) override {
    return TraverseDecl(
        Lambda->getLambdaClass()->isGenericLambda()
            ? static_cast<Decl *>(Lambda->getDependentCallOperator())
            : Lambda->getCallOperator());
  }

  bool VisitCallExpr(CallExpr *Call) override {
    const FunctionDecl *Callee = Call->getDirectCallee();
    if (Current && !Current->isDependentContext() &&
        isProcessId(Call->getType()) &&
        !(Callee && isPlainQuery(*Callee, Sources)))
      Callers.insert(Current);
    return true;
  }

  const SourceManager &Sources;
  FunctionDecl *Current = nullptr;
  llvm::SetVector<FunctionDecl *> Callers;
};

} // namespace

std::vector<std::string> askClangForProcessIdCallers(ASTContext &Context) {
  CallerFinder Finder(Context.getSourceManager());
  Finder.TraverseAST(Context);
  ASTNameGenerator Mangler(Context);
  std::vector<std::string> Symbols;
  for (const FunctionDecl *Caller : Finder.Callers) {
    Symbols.push_back(Mangler.getName(Caller));
    if (isa<CXXConstructorDecl, CXXDestructorDecl>(Caller))
      llvm::append_range(Symbols, Mangler.getAllManglings(Caller));
  }
  return Symbols;
}

} // namespace xpgo
