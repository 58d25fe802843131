//===- ShardFinder.h - Emit the code that finds a thread's shard ----------===//

#ifndef XPGO_INSTRUMENT_SHARDFINDER_H
#define XPGO_INSTRUMENT_SHARDFINDER_H

#include "Instrument/RuntimeInterface.h"
#include "Options.h"
#include "runtime/Format.h"
#include "llvm/ADT/DenseSet.h"

namespace xpgo {

/// What a function knows of its shard after looking for it.
struct FoundShard {
  /// The address of a format::Distances, or null for the thread-local one.
  llvm::Value *Distances = nullptr;
  llvm::Value *ToCounters = nullptr; ///< Null if it has not been loaded.
};

/// Emits format::hashAddress.
llvm::Value *hashAddress(llvm::IRBuilderBase &Builder, llvm::Value *Address,
                         uint32_t Bits, llvm::Value *Multiplier);

class ShardFinder {
public:
  /// \p Counting holds the functions that will call find().
  ShardFinder(llvm::Module &M, const RuntimeInterface &Runtime,
              const Options &Config, llvm::ArrayRef<llvm::Function *> Counting);

  /// Lets find() in \p F give the distances of zero that a thread has before
  /// it has a shard.
  static void spareAttaching(llvm::Function &F);

  /// Whether \p F may run before there is a thread pointer.
  bool runsEarly(const llvm::Function &F) const {
    return RunByResolvers.contains(&F);
  }
  bool hasThreadLocals(const llvm::Function &F) const {
    return Usual == Method::ThreadLocal && !runsEarly(F);
  }
  /// The results are available at \p Before, whose block may be split.
  FoundShard find(llvm::Instruction *Before) const;
  /// Like find(), but never relies on the function's callers.
  FoundShard findUnaided(llvm::Instruction *Before) const;
  llvm::Value *distance(llvm::IRBuilderBase &Builder, const FoundShard &Shard,
                        format::Region Region) const;

private:
  enum class Method : uint8_t {
    Shared,
    ThreadLocal,
    ThreadLocalUnchecked,
    ThreadSlot,
    AskRuntime
  };

  Method methodFor(const llvm::Function &F) const;
  llvm::LoadInst *load(llvm::IRBuilderBase &Builder, llvm::Value *Words,
                       unsigned Index) const;
  FoundShard find(llvm::Instruction *Before, Method Chosen) const;
  llvm::Value *attach(llvm::IRBuilderBase &Builder, Method Chosen) const;
  /// Like attach(), but leaves the caller's registers alone where it can.
  llvm::Value *attachRarely(llvm::IRBuilderBase &Builder) const;
  FoundShard at(llvm::IRBuilderBase &Builder, llvm::Value *Distances) const;
  llvm::Value *slotAt(llvm::IRBuilderBase &Builder, llvm::Value *Index) const;
  /// Leaves \p Builder on the path where \p Thread does not hold the slot.
  FoundShard trySlot(llvm::IRBuilderBase &Builder, llvm::Value *Index,
                     llvm::Value *Thread) const;
  FoundShard findInThreadLocal(llvm::IRBuilderBase &Builder) const;
  FoundShard findSlot(llvm::IRBuilderBase &Builder) const;

  const RuntimeInterface &Runtime;
  llvm::DenseSet<const llvm::Function *> Counting;
  llvm::DenseSet<const llvm::Function *> RunByResolvers;
  llvm::IntegerType *Word;
  Method Usual;
  bool BeforeLink;
  mutable llvm::Function *Thunk = nullptr; ///< Made on first use.
};

} // namespace xpgo

#endif
