//===- Interruptions.cpp - Code that may not finish exactly once ----------===//

#include "Interruptions.h"
#include "ClangVersion.h"
#include "Probes.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"
#include "clang/AST/StmtOpenMP.h"
#include "clang/Basic/Builtins.h"

using namespace clang;

namespace xpgo {

std::optional<bool> Interruptions::constantValue(const Expr &Condition) const {
  Expr::EvalResult Result;
  if (Condition.isValueDependent() || !Condition.EvaluateAsInt(Result, Context))
    return std::nullopt;
  return Result.Val.getInt().getBoolValue();
}

bool Interruptions::hasCleanup(const Decl &D) const {
  const auto *Variable = dyn_cast<VarDecl>(&D);
  if (!Variable || !Variable->hasLocalStorage())
    return false;
  // A reference may keep a temporary alive.
  return Variable->hasAttr<CleanupAttr>() ||
         Variable->getType().isDestructedType() ||
         (Variable->getType()->isReferenceType() &&
          isa_and_nonnull<ExprWithCleanups>(Variable->getInit()));
}

bool Interruptions::alwaysFinishes(const Stmt *S) {
  if (!S)
    return true;
  if (const auto *Loop = dyn_cast<DoStmt>(S);
      Loop && constantValue(*Loop->getCond()).value_or(true))
    return false;
  if (const auto *Declares = dyn_cast<DeclStmt>(S);
      Declares &&
      any_of(Declares->decls(), [&](const Decl *D) { return hasCleanup(*D); }))
    return false;
  return !isa<WhileStmt, ForStmt, CXXForRangeStmt, LabelStmt>(S) &&
         !mayInterrupt(*S, /*UseBodies=*/true) &&
         all_of(S->children(),
                [&](const Stmt *Child) { return alwaysFinishes(Child); });
}

/// Such as __builtin_expect and the atomic operations.
static bool isOperation(const ASTContext &Context, unsigned Builtin) {
  return Builtin != 0 && !Context.BuiltinInfo.isLibFunction(Builtin) &&
         !Context.BuiltinInfo.isPredefinedLibFunction(Builtin) &&
         !llvm::is_contained({Builtin::BI__builtin_operator_new,
                              Builtin::BI__builtin_operator_delete,
                              Builtin::BI__builtin_coro_resume,
                              Builtin::BI__builtin_coro_destroy,
                              Builtin::BI__builtin_debugtrap},
                             Builtin);
}

bool Interruptions::alwaysReturns(const FunctionDecl *Callee, bool UseBodies) {
  if (!Callee || Callee->isNoReturn() || Callee->hasAttr<ReturnsTwiceAttr>())
    return false;
  if (Callee->isTrivial() || Callee->hasAttr<ConstAttr>() ||
      Callee->hasAttr<PureAttr>() ||
      isOperation(Context, Callee->getBuiltinID()) ||
      llvm::is_contained({Builtin::BImemcpy, Builtin::BImemmove,
                          Builtin::BImemset, Builtin::BImemcmp},
                         Callee->getMemoryFunctionKind()))
    return true;

  // Constructors and destructors run more than their bodies.
  const FunctionDecl *Definition = nullptr;
  const auto *Method = dyn_cast<CXXMethodDecl>(Callee);
  if (!UseBodies || isa<CXXConstructorDecl, CXXDestructorDecl>(Callee) ||
      (Method && Method->isVirtual()) || !Callee->getBody(Definition) ||
      !Definition->isInlined())
    return false;
  if (auto [Known, IsNew] = BodyFinishes.try_emplace(Definition, false); !IsNew)
    return Known->second;
  bool Finishes = alwaysFinishes(Definition->getBody());
  return BodyFinishes[Definition] = Finishes;
}

bool Interruptions::mayInterrupt(const Stmt &S, bool UseBodies) {
  if (const auto *Call = dyn_cast<CallExpr>(&S))
    return !alwaysReturns(Call->getDirectCallee(), UseBodies) &&
           !Probes::isProbe(Call);
  if (const auto *Construction = dyn_cast<CXXConstructExpr>(&S))
    return !alwaysReturns(Construction->getConstructor(), UseBodies);
  if (const auto *Argument = dyn_cast<CXXDefaultArgExpr>(&S))
    return Argument->getExpr()->HasSideEffects(Context);
  if (const auto *Member = dyn_cast<CXXDefaultInitExpr>(&S))
    return Member->getExpr()->HasSideEffects(Context);
  if (const auto *List = dyn_cast<InitListExpr>(&S))
    return List->hasArrayFiller() &&
           List->getArrayFiller()->HasSideEffects(Context);
  if (const auto *Full = dyn_cast<ExprWithCleanups>(&S))
    return Full->cleanupsHaveSideEffects();
  // A system call written in assembly clobbers memory.
  if (const auto *Assembly = dyn_cast<GCCAsmStmt>(&S))
    return Assembly->isAsmGoto() ||
           (Assembly->getNumClobbers() != 0 && hasInstructions(*Assembly));
  return isa<CXXThrowExpr, CXXNewExpr, CXXDeleteExpr, CXXDynamicCastExpr,
             CXXTypeidExpr, CXXInheritedCtorInitExpr, CoroutineSuspendExpr,
             CoroutineBodyStmt, PseudoObjectExpr, OMPExecutableDirective>(S);
}

} // namespace xpgo
