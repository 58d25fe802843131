//===- MarkerLowering.h - Turn one function's markers into code -----------===//

#ifndef XPGO_INSTRUMENT_MARKERLOWERING_H
#define XPGO_INSTRUMENT_MARKERLOWERING_H

#include "Instrument/RecordEmitter.h"
#include "Instrument/ShardFinder.h"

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
  const llvm::TargetTransformInfo &Target;
};

void lowerMarkers(llvm::Function &F, const LoweringContext &Context);

} // namespace xpgo

#endif
