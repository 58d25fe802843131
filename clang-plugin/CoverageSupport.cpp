//===- CoverageSupport.cpp - The plugin's part in source coverage ---------===//
//
// A function must get its probes before Clang generates its code. That is at
// once for one that has to be emitted. The others wait for the end of the file,
// when it is known which are used and no template is left to instantiate.
//
//===----------------------------------------------------------------------===//

#include "CoverageSupport.h"
#include "ClangVersion.h"
#include "CountPlanner.h"
#include "Interruptions.h"
#include "Probes.h"
#include "Profile/CoverageHash.h"
#include "clang/AST/ASTMutationListener.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/MultiplexConsumer.h"
#include "llvm/Support/FileUtilities.h"

using namespace clang;

namespace xpgo {
namespace {

/// Finds the functions of a declaration, outside system headers.
struct FunctionFinder : TreeVisitor {
  explicit FunctionFinder(bool LooksEverywhere) {
    ShouldVisitTemplateInstantiations = ShouldVisitImplicitCode =
        LooksEverywhere;
  }

  bool TraverseDecl(Decl *D) override {
    return !D ||
           D->getASTContext().getSourceManager().isInSystemHeader(
               D->getLocation()) ||
           TreeVisitor::TraverseDecl(D);
  }
  bool TraverseStmt(Stmt *S) override {
    return !ShouldVisitImplicitCode || TreeVisitor::TraverseStmt(S);
  }
  bool VisitFunctionDecl(FunctionDecl *Function) override {
    Found.push_back(Function);
    return true;
  }

  SmallVector<FunctionDecl *> Found;
};

class ProbePlacer : public ASTConsumer, public ASTMutationListener {
public:
  void Initialize(ASTContext &Context) override { Calls.emplace(Context); }
  ASTMutationListener *GetASTMutationListener() override { return this; }

  void DeclarationMarkedUsed(const Decl *D) override {
    if (const auto *Function = dyn_cast<FunctionDecl>(D))
      Used.push_back(const_cast<FunctionDecl *>(Function));
  }

  bool HandleTopLevelDecl(DeclGroupRef Group) override {
    FunctionFinder Finder(/*LooksEverywhere=*/false);
    for (Decl *D : Group)
      Finder.TraverseDecl(D);
    for (FunctionDecl *Function : Finder.Found)
      if (isCovered(*Function) &&
          (Function->getLangOpts().EmitAllDecls ||
           Function->getASTContext().DeclMustBeEmitted(Function)))
        plan(*Function);
    return true;
  }

  void HandleInlineFunctionDefinition(FunctionDecl *Function) override {
    if (Function->hasAttr<UsedAttr>() && isCovered(*Function))
      plan(*Function);
  }

  void HandleTranslationUnit(ASTContext &Context) override {
    // Nothing announces the uses inside a precompiled header.
    FunctionFinder Finder(/*LooksEverywhere=*/true);
    if (Context.getExternalSource())
      Finder.TraverseAST(Context);
    append_range(Finder.Found, Used);
    for (FunctionDecl *Function : Finder.Found)
      if (FunctionDecl *Definition = Function->getDefinition();
          Definition && Definition->isUsed() && isCovered(*Definition))
        plan(*Definition);
  }

private:
  static bool isCovered(const FunctionDecl &Function) {
    const ASTContext &Context = Function.getASTContext();
    return Function.doesThisDeclarationHaveABody() && !Function.isImplicit() &&
           !Function.isDefaulted() && !Function.isDependentContext() &&
           !Function.isImmediateFunction() && !Function.hasAttr<NakedAttr>() &&
           !Context.getSourceManager().isInSystemHeader(
               Function.getLocation()) &&
           !Context.getDiagnostics().hasErrorOccurred() && Function.getBody();
  }

  void plan(FunctionDecl &Function) {
    if (!Marks)
      Marks.emplace(Function.getASTContext());
    if (Planned.insert(&Function).second)
      planCounts(Function, *Marks, *Calls);
  }

  std::optional<Probes> Marks;
  std::optional<Interruptions> Calls;
  std::vector<FunctionDecl *> Used;
  llvm::DenseSet<const FunctionDecl *> Planned;
};

/// Clang reads a front-end profile itself. This gives it a copy with the hashes
/// that it expects, for as long as the compilation lasts.
class StockHashProfile : public ASTConsumer {
public:
  explicit StockHashProfile(CompilerInstance &Compiler) {
    if (llvm::Error Problem =
            replace(Compiler.getCodeGenOpts().ProfileInstrumentUsePath)) {
      DiagnosticsEngine &Diagnostics = Compiler.getDiagnostics();
      Diagnostics.Report(
          Diagnostics.getCustomDiagID(DiagnosticsEngine::Error, "xpgo: %0"))
          << toString(std::move(Problem));
    }
  }

private:
  llvm::Error replace(std::string &Path) {
    auto Given = llvm::MemoryBuffer::getFile(Path, /*IsText=*/false,
                                             /*RequiresNullTerminator=*/false);
    if (!Given)
      return llvm::createFileError(Path, Given.getError());
    auto Converted = withStockHashes(**Given);
    if (!Converted || !*Converted)
      return Converted.takeError();
    SmallString<128> CopyPath;
    if (std::error_code Problem =
            llvm::sys::fs::createTemporaryFile("xpgo", "profdata", CopyPath))
      return llvm::createStringError("cannot make a temporary file (" +
                                     Problem.message() + "); set TMPDIR");
    Copy.setFile(CopyPath);
    Path = CopyPath.str();
    return llvm::writeToOutput(Path, [&](raw_ostream &Out) {
      Out << (*Converted)->getBuffer();
      return llvm::Error::success();
    });
  }

  llvm::FileRemover Copy;
};

bool generatesCoverage(const CompilerInstance &Compiler) {
  const LangOptions &Language = Compiler.getLangOpts();
  return Compiler.getCodeGenOpts().CoverageMapping && !Language.ObjC &&
         !Language.CUDAIsDevice && !Language.OpenMPIsTargetDevice &&
         llvm::is_contained({frontend::EmitAssembly, frontend::EmitBC,
                             frontend::EmitLLVM, frontend::EmitObj},
                            Compiler.getFrontendOpts().ProgramAction);
}

} // namespace

std::unique_ptr<ASTConsumer>
addCoverageSupport(CompilerInstance &Compiler,
                   std::unique_ptr<ASTConsumer> Other) {
  std::vector<std::unique_ptr<ASTConsumer>> All;
  if (generatesCoverage(Compiler))
    All.push_back(std::make_unique<ProbePlacer>());
  if (Compiler.getCodeGenOpts().hasProfileClangUse())
    All.push_back(std::make_unique<StockHashProfile>(Compiler));
  All.push_back(std::move(Other));
  return std::make_unique<MultiplexConsumer>(std::move(All));
}

} // namespace xpgo
