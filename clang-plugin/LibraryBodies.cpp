//===- LibraryBodies.cpp - Compile the C++ library's extern templates -----===//
//
// `extern template` tells Clang not to instantiate members such as
// `std::string::compare`, so they cannot be inlined. Their bodies must not go
// into the file's own module: the early inliner would then change functions,
// and their hashes, from what training saw. So a second code generator puts
// them in a module apart, for Tune/LibraryMembers.cpp to draw on.
//
//===----------------------------------------------------------------------===//

#include "LibraryBodies.h"
#include "ClangVersion.h"
#include "clang/AST/GlobalDecl.h"
#include "clang/CodeGen/ModuleBuilder.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Sema/Sema.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/Module.h"

using namespace clang;

namespace xpgo {

static bool isLeftToLibrary(const FunctionDecl &F) {
  return isa<CXXMethodDecl>(F) && F.getMemberSpecializationInfo() &&
         F.getTemplateSpecializationKind() ==
             TSK_ExplicitInstantiationDeclaration &&
         !isa<CXXConstructorDecl, CXXDestructorDecl>(F) && !F.hasBody();
}

namespace {

/// Instantiates members, and finds all the functions that those use.
class Closure : public TreeVisitor {
public:
  explicit Closure(Sema &Analysis) : Analysis(Analysis) {
    ShouldVisitImplicitCode = true;
  }

  /// Clang's own generator passes over a body that it may not inline.
  ~Closure() override {
    for (FunctionDecl *F : Instantiated) {
      setKind(*F, TSK_ExplicitInstantiationDeclaration);
      F->addAttr(NoInlineAttr::CreateImplicit(F->getASTContext()));
    }
  }

  bool add(Decl *Used) {
    auto *F = dyn_cast_or_null<FunctionDecl>(Used);
    if (F && isLeftToLibrary(*F)) {
      Instantiated.push_back(F);
      setKind(*F, TSK_ImplicitInstantiation);
      Analysis.InstantiateFunctionDefinition(F->getLocation(), F,
                                             /*Recursive=*/true);
    }
    if (FunctionDecl *Defined = F ? F->getDefinition() : nullptr;
        Defined &&
        (Defined->isInlined() || Defined->isTemplateInstantiation()) &&
        Functions.insert(Defined))
      TraverseDecl(Defined);
    return true;
  }

  SmallVector<FunctionDecl *> Instantiated;
  llvm::SetVector<FunctionDecl *> Functions;

private:
  static void setKind(FunctionDecl &F, TemplateSpecializationKind Kind) {
    F.getMemberSpecializationInfo()->setTemplateSpecializationKind(Kind);
  }

  bool VisitDeclRefExpr(DeclRefExpr *E) override { return add(E->getDecl()); }
  bool VisitMemberExpr(MemberExpr *E) override {
    return add(E->getMemberDecl());
  }
  bool VisitCXXConstructExpr(CXXConstructExpr *E) override {
    add(E->getConstructor()->getParent()->getDestructor());
    return add(E->getConstructor());
  }

  Sema &Analysis;
};

} // namespace

static SmallVector<CXXMethodDecl *> usedStringMembers(Sema &Analysis) {
  SmallVector<CXXMethodDecl *> Used;
  NamespaceDecl *Std = Analysis.getStdNamespace();
  if (!Std)
    return Used;
  for (NamedDecl *Found :
       Std->lookup(&Analysis.Context.Idents.get("basic_string")))
    if (auto *Template = dyn_cast<ClassTemplateDecl>(Found))
      for (CXXRecordDecl *String : Template->specializations())
        for (CXXMethodDecl *Member : String->methods())
          if (Member->isUsed() && isLeftToLibrary(*Member))
            Used.push_back(Member);
  return Used;
}

/// A symbol that only its users define must not be left undefined.
static bool isComplete(const llvm::Module &M, CodeGenerator &Generator) {
  return llvm::none_of(M.functions(), [&](const llvm::Function &F) {
    const auto *Source = dyn_cast_or_null<FunctionDecl>(
        F.isDeclaration() ? Generator.GetDeclForMangledName(F.getName())
                          : nullptr);
    return Source &&
           (Source->isInlined() || Source->isTemplateInstantiation()) &&
           Source->getTemplateSpecializationKind() !=
               TSK_ExplicitInstantiationDeclaration;
  });
}

std::string compileLibraryBodies(CompilerInstance &Compiler) {
  Closure Needed(Compiler.getSema());
  for (CXXMethodDecl *Member : usedStringMembers(Compiler.getSema()))
    Needed.add(Member);
  if (Needed.Instantiated.empty())
    return "";

  CodeGenOptions Options = Compiler.getCodeGenOpts();
  Options.setDebugInfo(llvm::codegenoptions::NoDebugInfo);
  llvm::LLVMContext Scratch;
  std::unique_ptr<CodeGenerator> Generator(CreateLLVMCodeGen(
      Compiler.getDiagnostics(), "library", &Compiler.getVirtualFileSystem(),
      Compiler.getHeaderSearchOpts(), Compiler.getPreprocessorOpts(), Options,
      Scratch));
  Generator->Initialize(Compiler.getASTContext());
  for (FunctionDecl *F : Needed.Functions)
    Generator->HandleTopLevelDecl(DeclGroupRef(F));
  for (FunctionDecl *F : Needed.Instantiated)
    Generator->GetAddrOfGlobal(F, /*isForDefinition=*/false);
  Generator->HandleTranslationUnit(Compiler.getASTContext());

  std::string Bitcode;
  llvm::raw_string_ostream Out(Bitcode);
  if (const llvm::Module *M = Generator->GetModule();
      M && isComplete(*M, *Generator))
    WriteBitcodeToFile(*M, Out);
  return Bitcode;
}

} // namespace xpgo
