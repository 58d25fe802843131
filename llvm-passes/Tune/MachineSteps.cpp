//===- MachineSteps.cpp - Tune hot functions in the code generator --------===//

#include "Tune/MachineSteps.h"
#include "Tune/HotCount.h"
#include "Tune/HotJumps.h"
#include "Tune/HotTails.h"
#include "Tune/SavedRegisters.h"
#include "llvm/CodeGen/LazyMachineBlockFrequencyInfo.h"
#include "llvm/CodeGen/LiveIntervals.h"
#include "llvm/CodeGen/Passes.h"
#include "llvm/CodeGen/TargetPassConfig.h"
#include "llvm/Target/RegisterTargetPassConfigCallback.h"

using namespace llvm;

namespace xpgo {
namespace {

/// A pass that leaves the flow graph as it is, unless it says otherwise.
template <typename Derived> class Step : public MachineFunctionPass {
  friend Derived;
  Step() : MachineFunctionPass(ID) {}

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

struct ReplaceHotJumps : Step<ReplaceHotJumps> {
  static constexpr bool ChangesFlow = true;
  void tune(MachineFunction &MF) { replaceHotJumps(MF, frequencies()); }
};

/// The back ends that the tests run these steps' output on.
bool isTested(const Triple &Target) {
  return Target.isOSLinux() &&
         (Target.isX86_64() || Target.isAArch64() || Target.isSystemZ() ||
          Target.isPPC64() || Target.isMIPS64() || Target.isRISCV64());
}

void addSteps(TargetMachine &Machine, PassManagerBase &,
              TargetPassConfig *Passes) {
  const Triple &Target = Machine.getTargetTriple();
  if (!isTested(Target) || Machine.getOptLevel() < CodeGenOptLevel::Default)
    return;
  Passes->insertPass(&FinalizeISelID, new PinJumpTables<true>);
  Passes->insertPass(&EarlyTailDuplicateLegacyID, new PinJumpTables<false>);
  // One instruction saves any number of s390x's registers.
  if (!Target.isSystemZ())
    Passes->insertPass(&MachineSchedulerID, new RationSavedRegisters);
  Passes->insertPass(&FixupStatepointCallerSavedID, new KeepHotTailsApart);
  Passes->insertPass(&MachineBlockPlacementID, new ReplaceHotJumps);
}

} // namespace

void scheduleMachineSteps() {
  static const RegisterTargetPassConfigCallback Registration(addSteps);
}

} // namespace xpgo
