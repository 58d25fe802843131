//===- FrontendAction.cpp - xpgo.so, the Clang plugin ---------------------===//

#include "ClangABI.h"
#include "Options.h"
#include "Pipeline.h"
#include "clang/AST/ASTConsumer.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendPluginRegistry.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Target/RegisterTargetPassConfigCallback.h"
#include "llvm/Target/TargetMachine.h"

using namespace clang;

namespace xpgo {
namespace {

void requirePasses() {
  if (!llvm::cl::getRegisteredOptions().contains("xpgo"))
    llvm::reportFatalUsageError(
        "xpgo: Clang does not run xpgo.so on IR input or under -save-temps; "
        "use xpgo-clang, or add -fpass-plugin= with the path of "
        "xpgo-passes.so");
}

/// Clang runs no frontend action on IR input, which includes the optimising
/// step of -save-temps. It does come here, on its way to machine code.
class FallbackGuard {
public:
  static FallbackGuard Instance;

  void disarm() { Armed = false; }

private:
  void check(const llvm::TargetMachine &Machine) const {
    const auto &Asked = Machine.getPGOOption();
    if (Armed && Asked &&
        (Asked->Action != llvm::PGOOptions::NoAction ||
         Asked->CSAction != llvm::PGOOptions::NoCSAction))
      requirePasses();
  }

  bool Armed = true;
  llvm::RegisterTargetPassConfigCallback Registration{
      [this](llvm::TargetMachine &Machine, auto &, auto *) { check(Machine); }};
};

FallbackGuard FallbackGuard::Instance;

class Scheduler : public ASTConsumer {
public:
  Scheduler(CompilerInstance &Compiler, std::vector<std::string> Arguments)
      : Compiler(Compiler), Arguments(std::move(Arguments)) {}

  void HandleTranslationUnit(ASTContext &Context) override {
    CodeGenOptions &CodeGen = Compiler.getCodeGenOpts();
    std::vector<std::string> Lasting;
    if (CodeGen.AtomicProfileUpdate)
      Lasting.emplace_back("counters=atomic");
    if (!CodeGen.FunctionSections && !CodeGen.PrepareForLTO)
      Lasting.emplace_back("function-sections=false");
    if (CodeGen.hasProfileClangInstr() && !CodeGen.InstrProfileOutput.empty())
      Lasting.push_back("output=" + CodeGen.InstrProfileOutput);
    llvm::append_range(Lasting, Arguments);
    CodeGen.PassBuilderCallbacks.emplace_back(
        [Lasting, Arguments = Arguments,
         ABI = askClangForABI(Compiler, Context)](llvm::PassBuilder &Builder) {
          scheduleRecording(Builder, ABI, Lasting);
          schedulePasses(Builder, Arguments);
        });
  }

private:
  CompilerInstance &Compiler;
  std::vector<std::string> Arguments;
};

class Action : public PluginASTAction {
  ActionType getActionType() override { return AddBeforeMainAction; }

  bool ParseArgs(const CompilerInstance &Compiler,
                 const std::vector<std::string> &Given) override {
    Arguments = Given;
    if (llvm::Error Problem =
            parseOptions(Arguments, OptionSource::Plugin).moveInto(Config)) {
      DiagnosticsEngine &Diagnostics = Compiler.getDiagnostics();
      Diagnostics.Report(
          Diagnostics.getCustomDiagID(DiagnosticsEngine::Error, "xpgo: %0"))
          << toString(std::move(Problem));
      return false;
    }
    return true;
  }

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef) override {
    FallbackGuard::Instance.disarm();
    const CodeGenOptions &CodeGen = Compiler.getCodeGenOpts();
    // The guard cannot tell that a later step lowers front-end counters.
    if (CodeGen.hasProfileClangInstr() && !CodeGen.SaveTempsFilePrefix.empty())
      requirePasses();
    if (!Config.CheckABI && !CodeGen.hasProfileInstr() &&
        CodeGen.ProfileInstrumentUsePath.empty() &&
        CodeGen.SampleProfileFile.empty())
      return std::make_unique<ASTConsumer>();
    return std::make_unique<Scheduler>(Compiler, Arguments);
  }

  std::vector<std::string> Arguments;
  Options Config;
};

const FrontendPluginRegistry::Add<Action>
    Registration("xpgo", "profile-guided optimisation and coverage");

} // namespace
} // namespace xpgo
