//===- Subroutines.h - Counting code that a module's functions share ------===//
//
// Without optimisation, inline code is large, and a branch or a thread-local
// access sends its block through the slow instruction selector. So unoptimised
// functions keep only their adds, and call these for everything else. So does
// sampled code, which runs too seldom to be worth more room.
//
//===----------------------------------------------------------------------===//

#ifndef XPGO_INSTRUMENT_SUBROUTINES_H
#define XPGO_INSTRUMENT_SUBROUTINES_H

#include "Instrument/CounterUpdate.h"
#include "Instrument/RecordEmitter.h"
#include "Instrument/ShardFinder.h"

namespace xpgo {

/// The running thread's copy of \p Place, which is in a thread-local block.
llvm::Value *inThread(llvm::IRBuilderBase &Builder, Location Place);

/// Each method emits a call, and defines the callee when it is first needed.
class Subroutines {
public:
  Subroutines(const RuntimeInterface &Runtime, const ShardFinder &Finder,
              const CounterUpdate &Update)
      : Runtime(Runtime), Finder(Finder), Update(Update) {}

  /// The address of \p Place in the running thread's shard.
  llvm::Value *locate(llvm::IRBuilderBase &Builder, Location Place);
  void countSize(llvm::IRBuilderBase &Builder, llvm::Value *Size, Location Site,
                 llvm::Value *Step);
  /// \p Arguments are those of CountCall.
  void countCall(llvm::IRBuilderBase &Builder,
                 llvm::ArrayRef<llvm::Value *> Arguments, Location Cache,
                 Location Site, llvm::Value *Step);
  /// Returns its weight. \p Samples must be the same at every call.
  llvm::Value *takeSample(llvm::IRBuilderBase &Builder, Location Countdown,
                          llvm::Value *FirstSpan, Location Samples);

private:
  /// Starts a function that takes \p Arguments, and has found the shard.
  class Definition;

  const RuntimeInterface &Runtime;
  const ShardFinder &Finder;
  const CounterUpdate &Update;
  std::array<llvm::Function *, format::NumRegions> Locators{};
  llvm::Function *SizeCounter = nullptr;
  llvm::Function *CallCounter = nullptr;
  /// For countdowns in the shard, and for thread-local ones.
  std::array<llvm::Function *, 2> SampleTakers{};
};

} // namespace xpgo

#endif
