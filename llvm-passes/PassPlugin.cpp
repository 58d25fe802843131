//===- PassPlugin.cpp - xpgo-passes.so, for opt, lld and -fpass-plugin= ---===//

#include "Bursts/LowerPendingPass.h"
#include "CheckABIPass.h"
#include "Coverage/RecountPass.h"
#include "Instrument/InstrumentPass.h"
#include "Instrument/LowerPass.h"
#include "Instrument/PrepareMarkersPass.h"
#include "LLVMVersion.h"
#include "Pipeline.h"
#include "Tune/TunePass.h"
#include "Use/PromoteCallsPass.h"
#include "Use/SpecializeMemOpsPass.h"
#include "Use/UsePass.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/CommandLine.h"

using namespace llvm;
using namespace xpgo;

/// The only way to reach a pass plugin from Clang's or lld's command line.
static cl::list<std::string> Arguments("xpgo",
                                       cl::desc("An option of xpgo's passes"),
                                       cl::value_desc("name=value"));

/// The parameters, if \p Text is `Name` or `Name<...>`.
static std::optional<Options> match(StringRef Text, StringRef Name) {
  if (!PassBuilder::checkParametrizedPassName(Text, Name))
    return std::nullopt;
  std::vector<std::string> Parameters(Arguments.begin(), Arguments.end());
  if (Text != Name)
    for (StringRef Parameter :
         split(Text.slice(Name.size() + 1, Text.size() - 1), ';'))
      Parameters.push_back(Parameter.str());
  ExitOnError Exit((Name + ": error: ").str());
  return Exit(parseOptions(Parameters, OptionSource::Pass));
}

static bool parseModulePass(StringRef Text, ModulePassManager &Passes,
                            ArrayRef<PassBuilder::PipelineElement>) {
  if (auto Config = match(Text, "xpgo-instrument")) {
    Passes.addPass(InstrumentPass(*Config));
  } else if (auto Config = match(Text, "xpgo-lower")) {
    Passes.addPass(RecountPass());
    Passes.addPass(PrepareMarkersPass(Config->samples()));
    Passes.addPass(LowerPass(*Config));
    if (Config->samples())
      Passes.addPass(LowerPendingPass());
  } else if (auto Config = match(Text, "xpgo-use")) {
    if (Config->Profile.empty())
      ExitOnError("xpgo-use: error: ")(
          createStringError("name the profile, as in xpgo-use<profile=FILE>"));
    Passes.addPass(UsePass(*Config));
  } else if (Text == "xpgo-check-abi") {
    Passes.addPass(CheckABIPass());
  } else if (Text == "xpgo-tune") {
    Passes.addPass(TunePass());
  } else if (Text == "xpgo-promote-calls") {
    Passes.addPass(PromoteCallsPass());
  } else if (Text == "xpgo-specialize-memops") {
    Passes.addPass(createModuleToFunctionPassAdaptor(SpecializeMemOpsPass()));
  } else {
    return false;
  }
  return true;
}

static bool parseFunctionPass(StringRef Text, FunctionPassManager &Passes,
                              ArrayRef<PassBuilder::PipelineElement>) {
  if (Text != "xpgo-specialize-memops")
    return false;
  Passes.addPass(SpecializeMemOpsPass());
  return true;
}

extern "C" LLVM_ATTRIBUTE_VISIBILITY_DEFAULT PassPluginLibraryInfo
llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "xpgo", XPGO_VERSION,
          [](PassBuilder &Builder) {
            schedulePasses(Builder, Arguments);
            Builder.registerPipelineParsingCallback(parseModulePass);
            Builder.registerPipelineParsingCallback(parseFunctionPass);
          }};
}
