//===- CounterUpdate.h - Emit one update, in the chosen counter mode ------===//

#ifndef XPGO_INSTRUMENT_COUNTERUPDATE_H
#define XPGO_INSTRUMENT_COUNTERUPDATE_H

#include "Options.h"
#include "TargetABI.h"
#include "llvm/IR/IRBuilder.h"

namespace xpgo {

/// Both updates may split the builder's block.
class CounterUpdate {
public:
  CounterUpdate(const llvm::Module &M, const TargetABI &ABI,
                const Options &Config);

  /// Adds \p Step to the 64-bit \p Counter.
  void add(llvm::IRBuilderBase &Builder, llvm::Value *Counter,
           llvm::Value *Step) const;
  /// Adds at the width of \p Step. It returns the sum, except of a whole atomic
  /// counter.
  llvm::Value *addWord(llvm::IRBuilderBase &Builder, llvm::Value *Word,
                       llvm::Value *Step) const;
  /// Whether add() makes one load, one add and one store, none of them atomic.
  bool isPlain() const { return How == Access::Plain && !InHalves; }
  /// Sets the one bit of \p Mask at \p Byte.
  void setBit(llvm::IRBuilderBase &Builder, llvm::Value *Byte,
              llvm::Value *Mask) const;

private:
  enum class Access : uint8_t { Plain, AtomicLoadAndStore, AtomicAdd };

  void addHalves(llvm::IRBuilderBase &Builder, llvm::Value *Counter,
                 llvm::Value *Step) const;

  Access How = Access::Plain;
  bool InHalves;
  bool SetsBitsAtomically;
  bool IsSystemZ;
};

} // namespace xpgo

#endif
