//===- ShardFinder.h - Emit the code that finds a thread's shard ----------===//

#ifndef XPGO_INSTRUMENT_SHARDFINDER_H
#define XPGO_INSTRUMENT_SHARDFINDER_H

#include "Instrument/RuntimeInterface.h"
#include "Options.h"
#include "runtime/Format.h"
#include "llvm/ADT/DenseSet.h"
#include <bitset>

namespace xpgo {

using RegionSet = std::bitset<format::NumRegions>;
/// Null for a region that was not asked for.
using ShardDistances = std::array<llvm::Value *, format::NumRegions>;

/// Emits format::hashAddress.
llvm::Value *hashAddress(llvm::IRBuilderBase &Builder, llvm::Value *Address,
                         uint32_t Bits);

class ShardFinder {
public:
  /// \p Counting holds the functions that will call find().
  ShardFinder(const llvm::Module &M, const RuntimeInterface &Runtime,
              const Options &Config, llvm::ArrayRef<llvm::Function *> Counting);

  /// The results are available at \p Before, whose block may be split.
  ShardDistances find(llvm::Instruction *Before, RegionSet Regions) const;

private:
  enum class Method : uint8_t {
    Shared,
    ThreadLocal,
    ThreadLocalUnchecked,
    ThreadSlot,
    AskRuntime
  };

  Method methodFor(const llvm::Function &F) const;
  llvm::Value *load(llvm::IRBuilderBase &Builder, llvm::Value *Words,
                    unsigned Index) const;
  ShardDistances loadAll(llvm::IRBuilderBase &Builder, llvm::Value *Distances,
                         RegionSet Regions) const;
  llvm::Value *attach(llvm::IRBuilderBase &Builder,
                      llvm::Value *ThreadLocalCopy,
                      llvm::Value *ThreadPointer) const;
  ShardDistances findInThreadLocal(llvm::IRBuilderBase &Builder,
                                   RegionSet Regions) const;
  llvm::Value *findSlot(llvm::IRBuilderBase &Builder) const;

  const RuntimeInterface &Runtime;
  llvm::DenseSet<const llvm::Function *> Counting;
  llvm::DenseSet<const llvm::Function *> RunByResolvers;
  llvm::IntegerType *Word;
  Method Usual;
};

} // namespace xpgo

#endif
