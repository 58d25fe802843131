//===- Pipeline.cpp - Schedule xpgo's passes ------------------------------===//

#include "Pipeline.h"
#include "Diagnostics.h"
#include "Instrument/InstrumentPass.h"
#include "Instrument/LowerPass.h"
#include "Instrument/PrepareMarkersPass.h"
#include "Instrument/RuntimeInterface.h"
#include "StockPipeline.h"
#include "Use/PromoteCallsPass.h"
#include "Use/SpecializeMemOpsPass.h"
#include "Use/UsePass.h"
#include "llvm/Passes/PassBuilder.h"

using namespace llvm;

namespace xpgo {
namespace {

/// A module pass made of a function.
struct InlinePass : PassInfoMixin<InlinePass> {
  using Body =
      std::function<PreservedAnalyses(Module &, ModuleAnalysisManager &)>;
  explicit InlinePass(Body Run) : Run(std::move(Run)) {}
  PreservedAnalyses run(Module &M, ModuleAnalysisManager &MAM) const {
    return Run(M, MAM);
  }
  static bool isRequired() { return true; }
  static StringRef name() { return "xpgo::Pipeline"; }
  Body Run;
};

/// Joins what the host tool was asked to do with xpgo's own options.
struct Request {
  std::optional<PGOOptions> Host;
  std::vector<std::string> Arguments;

  bool secondRoundIs(PGOOptions::CSPGOAction Action) const {
    return Host && Host->CSAction == Action;
  }

  Options optionsFor(const Module &M) const {
    std::vector<std::string> All = recordedOptions(M);
    append_range(All, Arguments);
    Options Config;
    if (Error Problem = parseOptions(All, OptionSource::Pass).moveInto(Config))
      reportError(M, toString(std::move(Problem)));
    if (!Host)
      return Config;
    if (Host->AtomicCounterUpdate && !Config.Counters)
      Config.Counters = CounterMode::Atomic;
    if (secondRoundIs(PGOOptions::CSIRInstr))
      Config.Output = Host->CSProfileGenFile;
    else if (Host->Action == PGOOptions::IRInstr)
      Config.Output = Host->ProfileFile;
    Config.Profile = Host->ProfileFile;
    Config.Remapping = Host->ProfileRemappingFile;
    return Config;
  }
};

} // namespace

static Replacements replacementsFor(const Request &Asked) {
  Replacements Table;
  Table.OnModule["PGOInstrumentationGen"] = [=](Module &M, auto &Passes) {
    Options Config = Asked.optionsFor(M);
    Config.ContextSensitive = Asked.secondRoundIs(PGOOptions::CSIRInstr);
    Passes.addPass(InstrumentPass(Config));
  };
  Table.OnModule["PGOInstrumentationGenCreateVar"] = [=](Module &M, auto &) {
    // Before LTO, so that the linker knows of them.
    defineProfileKind(M, /*ContextSensitive=*/true);
    defineProfileName(M, Asked.optionsFor(M).Output);
  };
  Table.OnModule["InstrProfilingLoweringPass"] = [](Module &, auto &Passes) {
    Passes.addPass(PrepareMarkersPass());
  };
  Table.OnModule["PGOInstrumentationUse"] = [=](Module &M, auto &Passes) {
    Options Config = Asked.optionsFor(M);
    Config.ContextSensitive = Asked.secondRoundIs(PGOOptions::CSIRUse) &&
                              M.getProfileSummary(/*IsCS=*/false);
    Passes.addPass(UsePass(Config));
  };
  Table.OnModule["PGOIndirectCallPromotion"] = [](Module &, auto &Passes) {
    Passes.addPass(PromoteCallsPass());
  };
  Table.OnFunction["PGOMemOPSizeOpt"] = [](auto &Passes) {
    Passes.addPass(SpecializeMemOpsPass());
  };
  return Table;
}

void schedulePasses(PassBuilder &Builder,
                    const std::vector<std::string> &Arguments) {
  Request Asked{profileOptionsOf(Builder), Arguments};
  if (!replacePasses(Builder, replacementsFor(Asked)))
    return;
  InlinePass Lower([=](Module &M, ModuleAnalysisManager &MAM) {
    return LowerPass(Asked.optionsFor(M)).run(M, MAM);
  });
  auto AddLower = [=](ModulePassManager &Passes, auto...) {
    Passes.addPass(InlinePass(Lower));
  };
  Builder.registerOptimizerLastEPCallback(AddLower);
  Builder.registerFullLinkTimeOptimizationLastEPCallback(AddLower);
}

void scheduleRecording(PassBuilder &Builder, const TargetABI &ABI,
                       const std::vector<std::string> &Arguments) {
  InlinePass Record([=](Module &M, ModuleAnalysisManager &) {
    ABI.record(M);
    recordOptions(M, Arguments);
    return PreservedAnalyses::all();
  });
  Builder.registerPipelineStartEPCallback(
      [=](ModulePassManager &Passes, OptimizationLevel) {
        Passes.addPass(InlinePass(Record));
      });
}

} // namespace xpgo
