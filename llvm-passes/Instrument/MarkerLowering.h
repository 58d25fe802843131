//===- MarkerLowering.h - Turn one function's markers into code -----------===//

#ifndef XPGO_INSTRUMENT_MARKERLOWERING_H
#define XPGO_INSTRUMENT_MARKERLOWERING_H

#include "Instrument/CounterUpdate.h"
#include "Instrument/RecordEmitter.h"
#include "Instrument/ShardFinder.h"

namespace xpgo {

/// What all of a module's functions are lowered with.
struct LoweringContext {
  const Options &Config;
  const EmittedRecords &Records;
  const RuntimeInterface &Runtime;
  const ShardFinder &Finder;
  const CounterUpdate &Update;
};

void lowerMarkers(llvm::Function &F, const LoweringContext &Context);

} // namespace xpgo

#endif
