//===- MarkerLowering.h - Turn one function's markers into code -----------===//

#ifndef XPGO_INSTRUMENT_MARKERLOWERING_H
#define XPGO_INSTRUMENT_MARKERLOWERING_H

#include "Instrument/RecordEmitter.h"
#include "Instrument/Subroutines.h"

namespace llvm {
class TargetTransformInfo;
} // namespace llvm

namespace xpgo {

/// What a function is lowered with.
struct LoweringContext {
  const Options &Config;
  const EmittedRecords &Records;
  const RuntimeInterface &Runtime;
  const ShardFinder &Finder;
  const CounterUpdate &Update;
};

void lowerMarkers(llvm::Function &F, const LoweringContext &Context,
                  const llvm::TargetTransformInfo &Target);
/// Into little code that is quick to compile, for unoptimised functions.
void lowerMarkersCompactly(llvm::Function &F, const LoweringContext &Context,
                           Subroutines &Shared);
/// Into the pending counts of sampled code.
void postponeMarkers(llvm::Function &F, const LoweringContext &Context);

/// The first place in \p F where its entry block may be split.
llvm::Instruction *afterAllocas(llvm::Function &F);

} // namespace xpgo

#endif
