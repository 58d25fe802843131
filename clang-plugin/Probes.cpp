//===- Probes.cpp - Mark places in the syntax tree for the passes ---------===//

#include "Probes.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/Expr.h"

using namespace clang;

namespace xpgo {

constexpr llvm::StringLiteral CalleeName = "__xpgo_probe";

static QualType textType(const ASTContext &Context) {
  return Context.getPointerType(Context.CharTy.withConst());
}

/// The empty body is for the constant evaluator. Code generation is never shown
/// the declaration, so it calls the intrinsic.
Probes::Probes(ASTContext &Context) : Context(Context) {
  SmallVector<QualType> Types(NumProbeOperands, textType(Context));
  Types[CountOperand] = Context.UnsignedIntTy;
  Callee = FunctionDecl::Create(
      Context, Context.getTranslationUnitDecl(), {}, {},
      &Context.Idents.get(CalleeName),
      Context.getFunctionType(Context.VoidTy, Types, {}), nullptr, SC_Extern);
  SmallVector<ParmVarDecl *> Parameters;
  for (QualType Type : Types) {
    Parameters.push_back(ParmVarDecl::Create(Context, Callee, {}, {}, nullptr,
                                             Type, nullptr, SC_None, nullptr));
    Parameters.back()->setScopeInfo(0, Parameters.size() - 1);
  }
  Callee->setParams(Parameters);
  Callee->setImplicit();
  Callee->setConstexprKind(ConstexprSpecKind::Constexpr);
  Callee->setBody(CompoundStmt::Create(Context, {}, {}, {}, {}));
  Callee->addAttr(AsmLabelAttr::CreateImplicit(Context, ProbeIntrinsic));
  Callee->addAttr(NoThrowAttr::CreateImplicit(Context));
}

static Expr *convert(const ASTContext &Context, Expr *E, CastKind Kind,
                     QualType Type) {
  return ImplicitCastExpr::Create(Context, Type, Kind, E, nullptr, VK_PRValue,
                                  {});
}

Expr *Probes::call(Expr *Text, CountID ID, SourceLocation At) const {
  auto Number = [&](uint32_t Value) {
    return IntegerLiteral::Create(
        Context, llvm::APInt(Context.getIntWidth(Context.IntTy), Value),
        Context.UnsignedIntTy, {});
  };
  SmallVector<Expr *> Arguments(
      NumProbeOperands,
      convert(Context, Number(0), CK_NullToPointer, textType(Context)));
  Arguments[CountOperand] = Number(ID);
  if (Text)
    Arguments[PlanOperand] = Text;
  Expr *Name = DeclRefExpr::Create(Context, {}, {}, Callee, false, At,
                                   Callee->getType(), VK_LValue);
  return CallExpr::Create(Context,
                          convert(Context, Name, CK_FunctionToPointerDecay,
                                  Context.getPointerType(Callee->getType())),
                          Arguments, Context.VoidTy, VK_PRValue, At, {});
}

Expr *Probes::counting(CountID ID, SourceLocation At) const {
  return call(nullptr, ID, At);
}

Expr *Probes::carrying(const CountPlan &Plan) const {
  std::string Bytes = Plan.encode();
  Expr *Text = clang::StringLiteral::Create(
      Context, Bytes, StringLiteralKind::Ordinary, /*Pascal=*/false,
      Context.getStringLiteralArrayType(Context.CharTy, Bytes.size()),
      SourceLocation());
  return call(convert(Context, Text, CK_ArrayToPointerDecay, textType(Context)),
              Never, {});
}

Expr *Probes::before(Expr *E, CountID ID) const {
  return BinaryOperator::Create(Context, counting(ID, E->getBeginLoc()), E,
                                BO_Comma, E->getType(), E->getValueKind(),
                                E->getObjectKind(), E->getExprLoc(), {});
}

Stmt *Probes::block(ArrayRef<Stmt *> Statements, const Stmt &Old) const {
  const auto *Block = dyn_cast<CompoundStmt>(&Old);
  return CompoundStmt::Create(Context, Statements,
                              Block ? Block->getStoredFPFeaturesOrDefault()
                                    : FPOptionsOverride(),
                              Old.getBeginLoc(), Old.getEndLoc());
}

bool Probes::isProbe(const Stmt *S) {
  const auto *Call = dyn_cast<CallExpr>(S);
  const FunctionDecl *Called = Call ? Call->getDirectCallee() : nullptr;
  return Called && Called->getIdentifier() && Called->getName() == CalleeName;
}

} // namespace xpgo
