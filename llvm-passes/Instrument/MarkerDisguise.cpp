//===- MarkerDisguise.cpp - Hide a loop's markers from one pass -----------===//
//
// LLVM's analysis of a loop's memory accesses gives up at a marker, but passes
// over a pseudo-probe, and copies a probe wherever it copies the code. So a
// marker becomes a probe, with its operands in metadata. Other passes delete
// probes freely, so the disguise lasts for only one.
//
//===----------------------------------------------------------------------===//

#include "Instrument/MarkerDisguise.h"
#include "Instrument/Markers.h"
#include "LLVMVersion.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace xpgo {

static constexpr StringLiteral OperandsKind = "xpgo.marker";

static PreservedAnalyses afterSwapping(bool Changed) {
  return Changed ? PreservedAnalyses::allInSet<CFGAnalyses>()
                 : PreservedAnalyses::all();
}

static void disguise(CallInst &Marker, uint64_t Number) {
  IRBuilder<> Builder(&Marker);
  // Each has a number of its own, so that no two are taken for the same.
  CallInst *Probe =
      callIntrinsic(Builder, Intrinsic::pseudoprobe,
                    {Builder.getInt64(0), Builder.getInt64(Number),
                     Builder.getInt32(0), Builder.getInt64(-1)});
  auto Operands = map_to_vector(Marker.args(), [](Value *Operand) {
    return cast<Metadata>(ValueAsMetadata::get(Operand));
  });
  Probe->setMetadata(OperandsKind, MDNode::get(Marker.getContext(), Operands));
  Marker.eraseFromParent();
}

PreservedAnalyses DisguiseMarkersPass::run(Function &F,
                                           FunctionAnalysisManager &FAM) {
  uint64_t NumDisguised = 0;
  for (CallInst *Marker : findMarkers(F)) {
    const Loop *L =
        FAM.getResult<LoopAnalysis>(F).getLoopFor(Marker->getParent());
    if (L && L->isInnermost() && isPlainIncrement(*Marker))
      disguise(*Marker, NumDisguised++);
  }
  return afterSwapping(NumDisguised);
}

PreservedAnalyses RevealMarkersPass::run(Function &F,
                                         FunctionAnalysisManager &) {
  bool Changed = false;
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    const MDNode *Noted =
        isa<PseudoProbeInst>(I) ? I.getMetadata(OperandsKind) : nullptr;
    if (!Noted)
      continue;
    auto Operands = map_to_vector(Noted->operands(), [](const auto &Operand) {
      return cast<ValueAsMetadata>(Operand)->getValue();
    });
    IRBuilder<> Builder(&I);
    describeEffects(
        *callIntrinsic(Builder, Intrinsic::instrprof_increment, Operands));
    I.eraseFromParent();
    Changed = true;
  }
  return afterSwapping(Changed);
}

} // namespace xpgo
