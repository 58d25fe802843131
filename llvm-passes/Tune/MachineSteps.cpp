//===- MachineSteps.cpp - Tune hot functions in the code generator --------===//

#include "Tune/MachineSteps.h"
#include "Diagnostics.h"
#include "LLVMVersion.h"
#include "Tune/HotCount.h"
#include "Tune/HotJumps.h"
#include "Tune/HotTails.h"
#include "Tune/LatePrologue.h"
#include "Tune/SavedRegisters.h"
#include "llvm/CodeGen/LazyMachineBlockFrequencyInfo.h"
#include "llvm/CodeGen/LiveIntervals.h"
#include "llvm/CodeGen/Passes.h"
#include "llvm/CodeGen/TargetPassConfig.h"
#include "llvm/IR/LegacyPassManager.h"

using namespace llvm;

namespace xpgo {
namespace {

/// A pass that leaves the flow graph as it is, unless it says otherwise.
template <typename Derived> class Step : public MachineFunctionPass {
  friend Derived;
  Step() : MachineFunctionPass(ID) {}

public:
  /// Set once the code generator has taken the step on.
  std::shared_ptr<bool> IsScheduled = std::make_shared<bool>();

protected:
  void getAnalysisUsage(AnalysisUsage &Usage) const override {
    Usage.addRequired<LazyMachineBlockFrequencyInfoPass>();
    if (!Derived::ChangesFlow)
      Usage.setPreservesAll();
    MachineFunctionPass::getAnalysisUsage(Usage);
  }

  const MachineBlockFrequencyInfo &frequencies() const {
    return getAnalysis<LazyMachineBlockFrequencyInfoPass>().getBFI();
  }

  static constexpr bool ChangesFlow = false;

private:
  StringRef getPassName() const override { return getTypeName<Derived>(); }

  bool doInitialization(Module &) override {
    *IsScheduled = true;
    return false;
  }

  bool runOnMachineFunction(MachineFunction &MF) override {
    if (!hotCountOf(MF.getFunction()))
      return false;
    static_cast<Derived *>(this)->tune(MF);
    return true;
  }

  static inline char ID = 0;
};

template <bool Pinned> struct PinJumpTables : Step<PinJumpTables<Pinned>> {
  void tune(MachineFunction &MF) { pinJumpTables(MF, Pinned); }
};

struct RationSavedRegisters : Step<RationSavedRegisters> {
  void getAnalysisUsage(AnalysisUsage &Usage) const override {
    Usage.addRequired<LiveIntervalsWrapperPass>();
    Step::getAnalysisUsage(Usage);
  }
  void tune(MachineFunction &MF) {
    rationSavedRegisters(MF, frequencies(),
                         getAnalysis<LiveIntervalsWrapperPass>().getLIS());
  }
};

struct KeepHotTailsApart : Step<KeepHotTailsApart> {
  void tune(MachineFunction &MF) { keepHotTailsApart(MF, frequencies()); }
};

template <auto Move> struct MoveCheck : Step<MoveCheck<Move>> {
  static constexpr bool ChangesFlow = true;
  explicit MoveCheck(std::shared_ptr<ForwardingCheck> Check)
      : Check(std::move(Check)) {}
  void tune(MachineFunction &MF) { std::invoke(Move, Check, MF); }
  std::shared_ptr<ForwardingCheck> Check;
};

struct ReplaceHotJumps : Step<ReplaceHotJumps> {
  static constexpr bool ChangesFlow = true;
  void tune(MachineFunction &MF) { replaceHotJumps(MF, frequencies()); }
};

/// LLVM drops a step in silence if the pass that it is to follow does not run.
class RollCall : public ImmutablePass {
public:
  explicit RollCall(TargetPassConfig &Passes)
      : ImmutablePass(ID), Passes(Passes) {}

  template <typename Kind>
  void insert(AnalysisID After, StringRef Job, Kind *Added = new Kind) {
    Steps.emplace_back(Job, Added->IsScheduled);
    Passes.insertPass(After, Added);
  }

private:
  bool doFinalization(Module &M) override {
    for (const auto &[Job, IsScheduled] : Steps)
      if (!*IsScheduled && any_of(M, hotCountOf))
        reportWarning(M, "xpgo: the code generator left out the step that " +
                             Job +
                             ", so hot code may be slower; check for "
                             "-mllvm switches that turn passes off");
    return false;
  }

  static inline char ID = 0;
  TargetPassConfig &Passes;
  SmallVector<std::pair<StringRef, std::shared_ptr<bool>>> Steps;
};

/// The back ends that the tests run these steps' output on.
bool isTested(const Triple &Target) {
  return Target.isOSLinux() &&
         (Target.getArch() == Triple::x86_64 || Target.isAArch64() ||
          Target.isSystemZ() || Target.isPPC64() || Target.isMIPS64() ||
          Target.isRISCV64());
}

void addSteps(TargetMachine &Machine, legacy::PassManagerBase &BackEnd,
              TargetPassConfig *Passes) {
  const Triple &Target = Machine.getTargetTriple();
  if (!isTested(Target) || Machine.getOptLevel() < CodeGenOptLevel::Default)
    return;
  auto *Steps = new RollCall(*Passes);
  BackEnd.add(Steps);
  Steps->insert<PinJumpTables<true>>(&FinalizeISelID, "pins jump tables");
  Steps->insert<PinJumpTables<false>>(earlyTailDuplicationID(),
                                      "releases jump tables");
  // One instruction saves any number of s390x's registers.
  if (!Target.isSystemZ())
    Steps->insert<RationSavedRegisters>(&MachineSchedulerID,
                                        "rations saved registers");
  Steps->insert<KeepHotTailsApart>(&FixupStatepointCallerSavedID,
                                   "keeps hot tails apart");
  if (Target.isX86()) {
    auto Check = std::make_shared<ForwardingCheck>();
    Steps->insert(&PostRAMachineSinkingID, "delays prologues",
                  new MoveCheck<&ForwardingCheck::takeOut>(Check));
    Steps->insert(&PrologEpilogCodeInserterID, "follows delayed prologues",
                  new MoveCheck<&ForwardingCheck::putBack>(Check));
  }
  Steps->insert<ReplaceHotJumps>(&MachineBlockPlacementID,
                                 "replaces hot jumps");
}

} // namespace

void scheduleMachineSteps() {
  static const CodeGeneratorHook Registration(addSteps);
}

} // namespace xpgo
