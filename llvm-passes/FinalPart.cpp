//===- FinalPart.cpp - Add passes where the pipeline ends in machine code -===//

#include "FinalPart.h"
#include "ChosenPasses.h"
#include "LLVMVersion.h"
#include "llvm/Passes/PassBuilder.h"

using namespace llvm;

namespace xpgo {

static const Module *moduleOf(const Module &M) { return &M; }
static const Module *moduleOf(const Function &F) { return F.getParent(); }

template <typename Unit>
static auto addIfFinal(const std::shared_ptr<PhaseFinder> &OfThisPart,
                       const FinalStep<Unit> &Step) {
  return [=](PassManager<Unit> &Passes, OptimizationLevel Level, auto...) {
    if (PhaseFinder PhaseOf = *OfThisPart)
      Passes.addPass(
          ChosenPasses<Unit>([=](Unit &IR, PassManager<Unit> &Chosen) {
            if (!isBeforeLink(PhaseOf(*moduleOf(IR))))
              Step(IR, Chosen, Level);
          }));
  };
}

void scheduleInFinalPart(PassBuilder &Builder,
                         const FinalStep<Function> &BeforeVectorizer,
                         const FinalStep<Module> &AtEnd) {
  // Of the part that is being built. A fat object's pipeline has two.
  auto OfThisPart = std::make_shared<PhaseFinder>();
  Builder.registerOptimizerEarlyEPCallback(withPhase(
      Builder, [=](ModulePassManager &, OptimizationLevel,
                   const PhaseFinder &PhaseOf) { *OfThisPart = PhaseOf; }));
  Builder.registerFullLinkTimeOptimizationEarlyEPCallback(
      [=](ModulePassManager &, OptimizationLevel) {
        *OfThisPart = [](const Module &) {
          return ThinOrFullLTOPhase::FullLTOPostLink;
        };
      });
  Builder.registerVectorizerStartEPCallback(
      addIfFinal(OfThisPart, BeforeVectorizer));
  Builder.registerOptimizerLastEPCallback(addIfFinal(OfThisPart, AtEnd));
  Builder.registerFullLinkTimeOptimizationLastEPCallback(
      addIfFinal(OfThisPart, AtEnd));
}

} // namespace xpgo
