//===- ClangVersion.h - What differs between Clang 19 and 23 --------------===//
//
// The plugin's only conditions on the version.
//
//===----------------------------------------------------------------------===//

#ifndef XPGO_CLANG_PLUGIN_CLANGVERSION_H
#define XPGO_CLANG_PLUGIN_CLANGVERSION_H

#include "clang/AST/Stmt.h"
#include "clang/Basic/CodeGenOptions.h"
#include "clang/CodeGen/CGFunctionInfo.h"

#if XPGO_LLVM_MAJOR >= 20
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#else
#include "clang/AST/RecursiveASTVisitor.h"
#endif

namespace xpgo {

#if XPGO_LLVM_MAJOR >= 20
using TreeVisitor = clang::DynamicRecursiveASTVisitor;
#else
/// The part of DynamicRecursiveASTVisitor that the plugin uses. It is a
/// template so that only its users pay for compiling it.
template <typename Unused>
class VirtualVisitor
    : public clang::RecursiveASTVisitor<VirtualVisitor<Unused>> {
  using Base = clang::RecursiveASTVisitor<VirtualVisitor>;

public:
  virtual ~VirtualVisitor() = default;

  bool ShouldVisitTemplateInstantiations = false;
  bool ShouldVisitImplicitCode = false;
  bool shouldVisitTemplateInstantiations() const {
    return ShouldVisitTemplateInstantiations;
  }
  bool shouldVisitImplicitCode() const { return ShouldVisitImplicitCode; }

#define XPGO_OVERRIDABLE(Action, Node)                                         \
  virtual bool Action##Node(clang::Node *N) { return Base::Action##Node(N); }
  XPGO_OVERRIDABLE(Traverse, BlockExpr)
  XPGO_OVERRIDABLE(Traverse, CapturedStmt)
  XPGO_OVERRIDABLE(Traverse, Decl)
  XPGO_OVERRIDABLE(Traverse, LambdaExpr)
  XPGO_OVERRIDABLE(Traverse, Stmt)
  XPGO_OVERRIDABLE(Visit, BinaryOperator)
  XPGO_OVERRIDABLE(Visit, CXXConstructExpr)
  XPGO_OVERRIDABLE(Visit, Decl)
  XPGO_OVERRIDABLE(Visit, DeclRefExpr)
  XPGO_OVERRIDABLE(Visit, FunctionDecl)
  XPGO_OVERRIDABLE(Visit, MemberExpr)
  XPGO_OVERRIDABLE(Visit, Stmt)
#undef XPGO_OVERRIDABLE
};
using TreeVisitor = VirtualVisitor<void>;
#endif

/// Whether a `break` or `continue` names its loop.
inline bool hasLabelTarget([[maybe_unused]] const clang::Stmt &Jump) {
#if XPGO_LLVM_MAJOR >= 22
  return llvm::cast<clang::LoopControlStmt>(Jump).hasLabelTarget();
#else
  return false;
#endif
}

inline bool hasInstructions(const clang::GCCAsmStmt &Assembly) {
#if XPGO_LLVM_MAJOR >= 21
  return !Assembly.getAsmString().empty();
#else
  return Assembly.getAsmString()->getLength() != 0;
#endif
}

inline bool isExtended(const clang::CodeGen::ABIArgInfo &Info) {
#if XPGO_LLVM_MAJOR >= 20
  return Info.isExtend() && !Info.isNoExt();
#else
  return Info.isExtend();
#endif
}

/// -fprofile-continuous
inline bool isContinuous([[maybe_unused]] const clang::CodeGenOptions &Given) {
#if XPGO_LLVM_MAJOR >= 21
  return Given.ContinuousProfileSync;
#else
  return false;
#endif
}

} // namespace xpgo

#endif
