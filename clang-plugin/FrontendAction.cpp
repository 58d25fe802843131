//===- FrontendAction.cpp - xpgo.so, the Clang plugin ---------------------===//

#include "ClangABI.h"
#include "ClangVersion.h"
#include "CoverageSupport.h"
#include "FallbackGuard.h"
#include "LibraryBodies.h"
#include "Options.h"
#include "Pipeline.h"
#include "Profile/RemappingFile.h"
#include "Profile/TextFile.h"
#include "Samples/SampledFunctions.h"
#include "StockRemarks.h"
#include "Tune/LibraryMembers.h"
#include "UniqueStems.h"
#include "clang/AST/ASTConsumer.h"
#include "clang/Basic/TargetInfo.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendPluginRegistry.h"
#include "clang/Sema/Sema.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FileUtilities.h"

using namespace clang;

namespace xpgo {
namespace {

void reportError(const CompilerInstance &Compiler, llvm::Error Problem) {
  DiagnosticsEngine &Diagnostics = Compiler.getDiagnostics();
  Diagnostics.Report(
      Diagnostics.getCustomDiagID(DiagnosticsEngine::Error, "xpgo: %0"))
      << toString(std::move(Problem));
}

void checkProfileLists(const CompilerInstance &Compiler) {
  for (StringRef List : Compiler.getLangOpts().ProfileListFiles)
    if (llvm::Error Problem = checkProfileList(List))
      reportError(Compiler, std::move(Problem));
}

/// Clang applies a front-end profile itself, and misreads an untidy remapping
/// file. This points it at a tidy copy, which lasts as long as \p Copy.
llvm::Error tidyRemappingFile(CodeGenOptions &CodeGen,
                              llvm::FileRemover &Copy) {
  if (!CodeGen.hasProfileClangUse() || CodeGen.ProfileRemappingFile.empty())
    return llvm::Error::success();
  auto Rules = RemappingFile::open(CodeGen.ProfileRemappingFile);
  if (!Rules)
    return Rules.takeError();
  SmallString<128> Path;
  if (std::error_code Problem =
          llvm::sys::fs::createTemporaryFile("xpgo", "map", Path))
    return llvm::createStringError("cannot make a temporary file (" +
                                   Problem.message() + "); set TMPDIR");
  Copy.setFile(Path);
  CodeGen.ProfileRemappingFile = Path.str();
  return llvm::writeToOutput(Path, [&](raw_ostream &Out) {
    Out << (*Rules)->text();
    return llvm::Error::success();
  });
}

/// A static function's name in a profile starts with this path, which
/// -ffile-prefix-map makes the same in every checkout.
void remapSourceFileName(llvm::Module &M, const LangOptions &Language) {
  SmallString<128> Path(M.getSourceFileName());
  Language.remapPathPrefix(Path);
  M.setSourceFileName(Path);
}

class Scheduler : public ASTConsumer {
public:
  Scheduler(CompilerInstance &Compiler, std::vector<std::string> Arguments)
      : Compiler(Compiler), Arguments(std::move(Arguments)) {
    if (llvm::Error Problem =
            tidyRemappingFile(Compiler.getCodeGenOpts(), TidyRemapping))
      reportError(Compiler, std::move(Problem));
    CodeGenOptions &CodeGen = Compiler.getCodeGenOpts();
    for (auto *Wanted :
         {&CodeGen.OptimizationRemark, &CodeGen.OptimizationRemarkMissed})
      if (Wanted->hasValidPattern())
        Wanted->Regex =
            std::make_shared<llvm::Regex>(widenRemarkFilter(Wanted->Pattern));
  }

  void HandleTranslationUnit(ASTContext &Context) override {
    CodeGenOptions &CodeGen = Compiler.getCodeGenOpts();
    std::vector<std::string> Lasting;
    // A kernel has no thread-local storage, and may have many processors.
    if (CodeGen.AtomicProfileUpdate ||
        (Compiler.getLangOpts().Freestanding &&
         Compiler.getTarget().getTriple().isOSLinux()))
      Lasting.emplace_back("counters=atomic");
    if (!CodeGen.FunctionSections && !CodeGen.PrepareForLTO)
      Lasting.emplace_back("function-sections=false");
    if (CodeGen.hasProfileClangInstr() && isContinuous(CodeGen))
      Lasting.push_back("output=" +
                        continuousPattern(CodeGen.InstrProfileOutput));
    else if (CodeGen.hasProfileClangInstr() &&
             !CodeGen.InstrProfileOutput.empty())
      Lasting.push_back("output=" + CodeGen.InstrProfileOutput);
    llvm::append_range(Lasting, Arguments);
    CodeGen.PassBuilderCallbacks.emplace_back(
        [Lasting, Arguments = Arguments,
         ABI = askClangForABI(Compiler, Context)](llvm::PassBuilder &Builder) {
          scheduleRecording(Builder, ABI, Lasting);
          schedulePasses(Builder, Arguments);
        });
    if (!CodeGen.SampleProfileFile.empty() &&
        !CodeGen.UniqueInternalLinkageNames)
      annotateFirst(askClangForUniqueStems(Context), recordUniqueStems);
    if (CodeGen.SampleProfileFile.empty())
      annotateFirst(Compiler.getLangOpts(), remapSourceFileName);
    if (wantsLibraryBodies())
      annotateFirst(compileLibraryBodies(Compiler), recordLibraryBodies);
  }

private:
  bool wantsLibraryBodies() const {
    const CodeGenOptions &CodeGen = Compiler.getCodeGenOpts();
    return CodeGen.hasProfileIRUse() && !CodeGen.DisableLLVMPasses &&
           CodeGen.OptimizationLevel >= 2 && !CodeGen.OptimizeSize &&
           Compiler.getSema().TUKind == TU_Complete &&
           !Compiler.getLangOpts().isCompilingModule() &&
           !Compiler.getDiagnostics().hasErrorOccurred() &&
           llvm::cantFail(parseOptions(Arguments, OptionSource::Plugin)).Tune;
  }

  template <typename Facts, typename Recorder>
  void annotateFirst(const Facts &Known, Recorder Record) {
    Compiler.getCodeGenOpts().PassBuilderCallbacks.emplace_back(
        [=](llvm::PassBuilder &Builder) {
          scheduleFirst(Builder, [=](llvm::Module &M) { Record(M, Known); });
        });
  }

  CompilerInstance &Compiler;
  std::vector<std::string> Arguments;
  llvm::FileRemover TidyRemapping;
};

class Action : public PluginASTAction {
  ActionType getActionType() override { return AddBeforeMainAction; }

  bool ParseArgs(const CompilerInstance &Compiler,
                 const std::vector<std::string> &Given) override {
    Arguments = Given;
    if (llvm::Error Problem =
            parseOptions(Arguments, OptionSource::Plugin).moveInto(Config)) {
      reportError(Compiler, std::move(Problem));
      return false;
    }
    return true;
  }

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef) override {
    disarmFallbackGuard();
    const CodeGenOptions &CodeGen = Compiler.getCodeGenOpts();
    // The guard cannot tell that a later step lowers front-end counters.
    if (CodeGen.hasProfileClangInstr() && !CodeGen.SaveTempsFilePrefix.empty())
      requirePasses();
    if (CodeGen.hasProfileInstr())
      checkProfileLists(Compiler);
    if (!Config.CheckABI && !CodeGen.hasProfileInstr() &&
        CodeGen.CoverageDataFile.empty() &&
        CodeGen.ProfileInstrumentUsePath.empty() &&
        CodeGen.SampleProfileFile.empty())
      return std::make_unique<ASTConsumer>();
    return addCoverageSupport(Compiler,
                              std::make_unique<Scheduler>(Compiler, Arguments));
  }

  std::vector<std::string> Arguments;
  Options Config;
};

/// Runs after Clang has written its output.
class BackEndCheck : public PluginASTAction {
  struct Checker : ASTConsumer {
    void HandleTranslationUnit(ASTContext &Context) override {
      DiagnosticsEngine &Diagnostics = Context.getDiagnostics();
      if (!Diagnostics.hasErrorOccurred() && wasCodeGeneratorHookPassedOver())
        Diagnostics.Report(Diagnostics.getCustomDiagID(
            DiagnosticsEngine::Warning,
            "xpgo: this code generator calls no plugin, so hot machine code "
            "was not tuned; use the legacy pass manager for code generation"));
    }
  };

  ActionType getActionType() override { return AddAfterMainAction; }
  bool ParseArgs(const CompilerInstance &Compiler,
                 const std::vector<std::string> &) override {
    const CodeGenOptions &CodeGen = Compiler.getCodeGenOpts();
    return (CodeGen.hasProfileIRUse() || !CodeGen.SampleProfileFile.empty()) &&
           CodeGen.OptimizationLevel >= 2 &&
           llvm::is_contained({frontend::EmitAssembly, frontend::EmitObj},
                              Compiler.getFrontendOpts().ProgramAction);
  }
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &,
                                                 StringRef) override {
    return std::make_unique<Checker>();
  }
};

const FrontendPluginRegistry::Add<BackEndCheck>
    CheckRegistration("xpgo-back-end", "checks that xpgo's tuning ran");
const FrontendPluginRegistry::Add<Action>
    Registration("xpgo", "profile-guided optimisation and coverage");

} // namespace
} // namespace xpgo
