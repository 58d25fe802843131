//===- ChosenPasses.h - Choose passes once the IR is at hand --------------===//

#ifndef XPGO_CHOSENPASSES_H
#define XPGO_CHOSENPASSES_H

#include "llvm/IR/PassManager.h"
#include "llvm/Pass.h"

namespace xpgo {

/// A pass made of a function that chooses the passes to run.
template <typename Unit>
struct ChosenPasses : llvm::PassInfoMixin<ChosenPasses<Unit>> {
  using Chooser = std::function<void(Unit &, llvm::PassManager<Unit> &)>;
  explicit ChosenPasses(Chooser Choose) : Choose(std::move(Choose)) {}
  llvm::PreservedAnalyses run(Unit &IR,
                              llvm::AnalysisManager<Unit> &Analyses) const {
    llvm::PassManager<Unit> Passes;
    Choose(IR, Passes);
    return Passes.run(IR, Analyses);
  }
  static bool isRequired() { return true; }
  static llvm::StringRef name() { return "xpgo::Pipeline"; }
  Chooser Choose;
};

inline bool isBeforeLink(llvm::ThinOrFullLTOPhase Phase) {
  return Phase == llvm::ThinOrFullLTOPhase::ThinLTOPreLink ||
         Phase == llvm::ThinOrFullLTOPhase::FullLTOPreLink;
}

} // namespace xpgo

#endif
