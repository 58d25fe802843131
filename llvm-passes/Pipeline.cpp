//===- Pipeline.cpp - Schedule xpgo's passes ------------------------------===//

#include "Pipeline.h"
#include "Bursts/Schedule.h"
#include "CheckABIPass.h"
#include "ChosenPasses.h"
#include "Coverage/GcovCallsPass.h"
#include "Coverage/RecountPass.h"
#include "Diagnostics.h"
#include "Instrument/EmptyLoopPass.h"
#include "Instrument/InstrumentPass.h"
#include "Instrument/LowerPass.h"
#include "Instrument/MarkerDisguise.h"
#include "Instrument/PrepareMarkersPass.h"
#include "Instrument/RuntimeInterface.h"
#include "Instrument/UnrollHintPass.h"
#include "LLVMVersion.h"
#include "Samples/Imports.h"
#include "Samples/SampleUsePass.h"
#include "SecondRoundNotice.h"
#include "Specialization.h"
#include "StockPipeline.h"
#include "StockSwitches.h"
#include "Tune/LibraryMembers.h"
#include "Tune/Schedule.h"
#include "Use/BoundTripCountsPass.h"
#include "Use/PromoteCallsPass.h"
#include "Use/SpecializeMemOpsPass.h"
#include "Use/UsePass.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Transforms/IPO/SCCP.h"
#include "llvm/Transforms/Utils/LoopSimplify.h"

using namespace llvm;

namespace xpgo {
namespace {

/// One pipeline's run over one module. It joins what the host tool was asked to
/// do with xpgo's own options.
class Schedule {
public:
  Schedule(const std::optional<PGOOptions> &Host,
           std::vector<std::string> Arguments)
      : Host(Host.value_or(noProfileOptions())),
        Arguments(std::move(Arguments)) {}

  void setStage(OptimizationLevel Level, PhaseFinder Current) {
    Optimizes = Level != OptimizationLevel::O0;
    PhaseOf = std::move(Current);
  }

  /// Comes before each of the steps below.
  void findPhase(const Module &M) {
    if (PhaseOf)
      Phase = PhaseOf(M);
  }

  void start(Module &M, ModulePassManager &Passes) {
    if (Host.Action != PGOOptions::NoAction ||
        Host.CSAction != PGOOptions::NoCSAction)
      checkSwitches(M);
    if (Host.CSAction == PGOOptions::CSIRInstr && !Optimizes)
      reportWarning(M, "xpgo: -fcs-profile-generate counts nothing at -O0; "
                       "use -O1 or higher");
    if (Host.CSAction == PGOOptions::CSIRInstr && optionsFor(M).samples())
      reportError(M, "-fcs-profile-generate cannot be sampled; leave out "
                     "counters=sampled, or use -fprofile-generate");
    // Stock's pipeline instruments cold functions only after a sample profile.
    if (Switches.ColdOnly && !isAfterLink() &&
        Host.Action == PGOOptions::NoAction)
      instrumentColdFunctions(M, Passes);
  }

  /// Returns whether it takes the place of LLVM's constant propagation.
  bool specializeAsTrained(Module &M, ModulePassManager &Passes) {
    if (Host.Action != PGOOptions::IRUse || !isBeforeLink(Phase) ||
        std::exchange(Propagated, true) ||
        !wasSpecializedInTraining(M, optionsFor(M)))
      return false;
    Passes.addPass(IPSCCPPass(IPSCCPOptions(/*AllowFuncSpec=*/true)));
    return true;
  }

  void markSpecialized(Module &M) const {
    if (isAfterLink() || Instrumented || Annotated)
      return;
    if (Host.Action == PGOOptions::IRInstr ||
        (Host.Action == PGOOptions::IRUse &&
         optionsFor(M).samplesNextProfile()))
      markSpecializedFunctions(M);
  }

  void instrument(Module &M, ModulePassManager &Passes) {
    checkSwitches(M);
    Options Config = optionsFor(M);
    Config.ContextSensitive = Host.CSAction == PGOOptions::CSIRInstr;
    if (Config.ContextSensitive)
      withdrawSecondRoundNotice(M);
    if (Config.ContextSensitive || !std::exchange(Instrumented, true))
      Passes.addPass(InstrumentPass(Config));
  }

  /// Before LTO, so that the linker knows of these variables.
  void announceSecondRound(Module &M, ModulePassManager & /*Passes*/) {
    Announced = true;
    Switches.record(M);
    defineProfileKind(M,
                      PlacementStyle::askedFor(M, /*ContextSensitive=*/true));
    defineProfileName(M, optionsFor(M).Output);
    if (Phase != ThinOrFullLTOPhase::None && !isAfterLink())
      postSecondRoundNotice(M);
  }

  void prepareMarkers(Module &M, ModulePassManager &Passes) {
    checkSwitches(M);
    Passes.addPass(RecountPass());
    Passes.addPass(PrepareMarkersPass(optionsFor(M).samples()));
  }

  void useProfile(Module &M, ModulePassManager &Passes) {
    Options Config = optionsFor(M);
    Config.ContextSensitive = std::exchange(Annotated, true) || isAfterLink();
    // A fat object's machine code: the second round counted what LTO made.
    // Nor would it fit sampled code, which has been optimised with markers.
    if (Config.ContextSensitive &&
        (isBeforeLink(Phase) || Config.samplesNextProfile()))
      return;
    Passes.addPass(UsePass(Config));
    if (Config.samplesNextProfile())
      prepareMarkers(M, Passes);
    Passes.addPass(CopyLibraryMembersPass());
    if (Switches.ColdOnly && !Config.ContextSensitive)
      instrumentColdFunctions(M, Passes);
  }

  void useSamples(Module &M, ModulePassManager &Passes) {
    Options Config = optionsFor(M);
    if (Host.Action != PGOOptions::SampleUse) {
      Config.Profile = Switches.SampleProfile;
      Config.Remapping = Switches.SampleRemapping;
    }
    Passes.addPass(SampleUsePass(Config, Phase, Optimizes));
    if (Switches.ColdOnly && !Optimizes)
      instrumentColdFunctions(M, Passes);
  }

  void promoteCalls(Module & /*M*/, ModulePassManager &Passes) {
    if (!Switches.NoPromotion)
      Passes.addPass(PromoteCallsPass());
  }

  void specializeMemOps(FunctionPassManager &Passes) const {
    if (!Switches.NoSpecialization)
      Passes.addPass(SpecializeMemOpsPass());
  }

  void lower(Module &M, ModulePassManager &Passes) {
    checkStepsRan(M);
    Options Config = optionsFor(M);
    Config.Optimizes = Optimizes;
    Config.BeforeLink = isBeforeLink(Phase);
    Passes.addPass(GcovCallsPass());
    Passes.addPass(LowerPass(Config));
  }

  /// Sampled code is lowered before it is copied.
  void lowerIfSampled(Module &M, ModulePassManager &Passes) {
    if (Options Config = optionsFor(M); Config.samples())
      Passes.addPass(LowerPass(Config));
  }

  /// Not while the second round counts, which is still training.
  bool wantsTuning(const Module &M) {
    if (!Tunes)
      Tunes = optionsFor(M).Tune && Host.CSAction != PGOOptions::CSIRInstr;
    return *Tunes;
  }

  void checkABI(Module &M, ModulePassManager &Passes) {
    if (optionsFor(M).CheckABI)
      Passes.addPass(CheckABIPass());
  }

private:
  bool isAfterLink() const {
    return Phase == ThinOrFullLTOPhase::ThinLTOPostLink ||
           Phase == ThinOrFullLTOPhase::FullLTOPostLink;
  }

  /// In case the pipeline has given the job to a pass of another name.
  void checkStepsRan(const Module &M) const {
    if (!isAfterLink() &&
        ((Host.Action == PGOOptions::IRInstr && !Instrumented) ||
         (Host.CSAction == PGOOptions::CSIRInstr && Optimizes && !Announced) ||
         (Host.Action == PGOOptions::IRUse && !Annotated)))
      reportMisfit(M, "did not run the profile pass that xpgo replaces");
  }

  void checkSwitches(const Module &M) {
    if (!std::exchange(SwitchesChecked, true))
      reportUnhonouredSwitches(M);
  }

  void instrumentColdFunctions(Module &M, ModulePassManager &Passes) {
    instrument(M, Passes);
    prepareMarkers(M, Passes);
  }

  Options optionsFor(const Module &M) const {
    std::vector<std::string> All = recordedOptions(M);
    append_range(All, Arguments);
    Options Config;
    if (Error Problem = parseOptions(All, OptionSource::Pass).moveInto(Config))
      reportError(M, toString(std::move(Problem)));
    Config.AfterLink = isAfterLink();
    if (Switches.Sampled && !Config.Counters)
      Config.Counters = CounterMode::Sampled;
    if ((Host.AtomicCounterUpdate || Switches.Atomic) && !Config.Counters)
      Config.Counters = CounterMode::Atomic;
    if (Host.CSAction == PGOOptions::CSIRInstr)
      Config.Output = Host.CSProfileGenFile;
    else if (Host.Action == PGOOptions::IRInstr)
      Config.Output = Host.ProfileFile;
    else if (!Switches.ColdOutput.empty())
      Config.Output = Switches.ColdOutput;
    Config.Profile =
        Switches.TestProfile.empty() ? Host.ProfileFile : Switches.TestProfile;
    if (!Host.ProfileRemappingFile.empty())
      Config.Remapping = Host.ProfileRemappingFile;
    return Config;
  }

  const PGOOptions Host;
  const std::vector<std::string> Arguments;
  const StockSwitches Switches = StockSwitches::given();
  PhaseFinder PhaseOf;
  ThinOrFullLTOPhase Phase = ThinOrFullLTOPhase::None;
  std::optional<bool> Tunes;
  bool Optimizes = true;
  bool SwitchesChecked = false;
  bool Propagated = false;
  bool Instrumented = false;
  bool Announced = false;
  bool Annotated = false;
};

void aliasProfileNames(ModulePassManager &Passes, OptimizationLevel /*Level*/,
                       const PhaseFinder &PhaseOf) {
  Passes.addPass(
      ChosenPasses<Module>([=](Module &M, ModulePassManager &Chosen) {
        if (PhaseOf(M) == ThinOrFullLTOPhase::ThinLTOPreLink)
          Chosen.addPass(AliasProfileNamesPass());
      }));
}

using Step = void (Schedule::*)(Module &, ModulePassManager &);

} // namespace

void schedulePasses(PassBuilder &Builder,
                    const std::vector<std::string> &Arguments) {
  auto Run = std::make_shared<Schedule>(profileOptionsOf(Builder), Arguments);
  auto Choose = [Run](Step Which) -> ChosenPasses<Module>::Chooser {
    return [=](Module &M, ModulePassManager &Passes) {
      Run->findPhase(M);
      std::invoke(Which, *Run, M, Passes);
    };
  };

  Replacements Table;
  Table.OnModule = {
      {"PGOInstrumentationGen", Choose(&Schedule::instrument)},
      {"PGOInstrumentationGenCreateVar",
       Choose(&Schedule::announceSecondRound)},
      {"InstrProfilingLoweringPass", Choose(&Schedule::prepareMarkers)},
      {"PGOInstrumentationUse", Choose(&Schedule::useProfile)},
      {"SampleProfileLoaderPass", Choose(&Schedule::useSamples)},
      {"PGOIndirectCallPromotion", Choose(&Schedule::promoteCalls)}};
  Table.Unregistered = {"PGOInstrumentationGenCreateVar"};
  Table.AtTimes["IPSCCPPass"] = [Run](Module &M, ModulePassManager &Passes) {
    Run->findPhase(M);
    return Run->specializeAsTrained(M, Passes);
  };
  Table.AfterOnModule["IPSCCPPass"] = [Run](Module &M) {
    Run->markSpecialized(M);
  };
  Table.OnFunction["PGOMemOPSizeOpt"] = [Run](FunctionPassManager &Passes) {
    Run->specializeMemOps(Passes);
  };
  for (StringRef Pass : {"LoopVectorizePass", "LoopLoadEliminationPass"}) {
    Table.Before[Pass] = [](FunctionPassManager &Passes) {
      Passes.addPass(DisguiseMarkersPass());
    };
    Table.After[Pass] = [](FunctionPassManager &Passes) {
      Passes.addPass(RevealMarkersPass());
    };
  }
  Table.Before["LoopUnrollPass"] = [](FunctionPassManager &Passes) {
    // As the unroller will, since only then does each loop have an estimate.
    Passes.addPass(LoopSimplifyPass());
    Passes.addPass(BoundTripCountsPass());
  };
  if (!replacePasses(Builder, std::move(Table)))
    return;

  auto Add = [Choose](Step Which) {
    return [=](ModulePassManager &Passes, auto...) {
      Passes.addPass(ChosenPasses<Module>(Choose(Which)));
    };
  };
  // These two are called while the pipeline is built, so before any pass runs.
  Builder.registerPipelineEarlySimplificationEPCallback(withPhase(
      Builder, [=, &Builder](ModulePassManager &Passes, OptimizationLevel Level,
                             const PhaseFinder &PhaseOf) {
        Run->setStage(Level, PhaseOf);
        Add (&Schedule::start)(Passes);
        // Only now, so that it follows the sanitizers, which Clang adds late.
        Builder.registerOptimizerLastEPCallback(Add(&Schedule::checkABI));
      }));
  Builder.registerFullLinkTimeOptimizationEarlyEPCallback(
      [Run](ModulePassManager &, OptimizationLevel Level) {
        Run->setStage(Level, [](const Module &) {
          return ThinOrFullLTOPhase::FullLTOPostLink;
        });
      });
  Builder.registerLateLoopOptimizationsEPCallback(
      [](LoopPassManager &Passes, OptimizationLevel Level) {
        Passes.addPass(EmptyLoopPass());
        if (speedupOf(Level) >= 2)
          Passes.addPass(UnrollHintPass(speedupOf(Level)));
      });
  Builder.registerOptimizerLastEPCallback(Add(&Schedule::lower));
  Builder.registerFullLinkTimeOptimizationLastEPCallback(Add(&Schedule::lower));
  Builder.registerOptimizerEarlyEPCallback(Add(&Schedule::lowerIfSampled));
  scheduleBursts(Builder);
  scheduleTuning(Builder,
                 [Run](const Module &M) { return Run->wantsTuning(M); });
  Builder.registerOptimizerLastEPCallback(
      withPhase(Builder, aliasProfileNames));
  Builder.registerFullLinkTimeOptimizationLastEPCallback(
      Add(&Schedule::checkABI));
}

void scheduleRecording(PassBuilder &Builder, const TargetABI &ABI,
                       const std::vector<std::string> &Arguments) {
  scheduleFirst(Builder, [=](Module &M) {
    ABI.record(M);
    recordOptions(M, Arguments);
  });
}

void scheduleFirst(PassBuilder &Builder,
                   const std::function<void(Module &)> &Step) {
  ChosenPasses<Module> Record([=](Module &M, ModulePassManager &) { Step(M); });
  Builder.registerPipelineStartEPCallback(
      [=](ModulePassManager &Passes, OptimizationLevel) {
        Passes.addPass(ChosenPasses<Module>(Record));
      });
}

} // namespace xpgo
