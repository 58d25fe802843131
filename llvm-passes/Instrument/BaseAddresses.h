//===- BaseAddresses.h - Addresses in the running thread's shard ----------===//

#ifndef XPGO_INSTRUMENT_BASEADDRESSES_H
#define XPGO_INSTRUMENT_BASEADDRESSES_H

#include "Instrument/RecordEmitter.h"
#include "Instrument/ShardFinder.h"
#include "llvm/ADT/MapVector.h"

namespace llvm {
class TargetTransformInfo;
} // namespace llvm

namespace xpgo {

/// Serves the code that follows one search for the shard.
class BaseAddresses {
public:
  /// The search will stand before \p Start.
  BaseAddresses(const ShardFinder &Finder,
                const llvm::TargetTransformInfo &Target,
                llvm::Instruction *Start);

  /// Its base is a placeholder until one of the two below.
  llvm::Value *addressOf(llvm::IRBuilderBase &Builder, Location Place);
  /// Emits the search, and each base where it costs the least time. Call one of
  /// these two once, last.
  void computeForSpeed();
  /// The same in the least code: each base once, right after the search.
  void computeAtStart();

private:
  struct Base {
    uint64_t Offset = 0; ///< In its block.
    llvm::Instruction *Placeholder = nullptr;
  };

  using Emitter = llvm::function_ref<llvm::Value *(llvm::Instruction *Before)>;
  /// Replaces the uses of a placeholder.
  using Placer = llvm::function_ref<void(llvm::Instruction &, Emitter)>;
  using BaseTest = llvm::function_ref<bool(unsigned Region, const Base &)>;

  bool isInReach(uint64_t Offset) const;
  void compute(const FoundShard &Shard, Placer Place, BaseTest HidesSum);

  const ShardFinder &Finder;
  const llvm::TargetTransformInfo &Target;
  llvm::Instruction *Anchor; ///< Holds the place of the search.
  std::array<llvm::MapVector<llvm::GlobalVariable *, Base>, format::NumRegions>
      Bases;
};

} // namespace xpgo

#endif
