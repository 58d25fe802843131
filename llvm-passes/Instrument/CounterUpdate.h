//===- CounterUpdate.h - Emit one update, in the chosen counter mode ------===//

#ifndef XPGO_INSTRUMENT_COUNTERUPDATE_H
#define XPGO_INSTRUMENT_COUNTERUPDATE_H

#include "Instrument/RuntimeInterface.h"
#include "Instrument/UpdateSequence.h"
#include "Options.h"
#include "llvm/IR/IRBuilder.h"

namespace xpgo {

/// Sets the one bit of \p Mask at \p Byte. It splits the builder's block.
void setBit(llvm::IRBuilderBase &Builder, llvm::Value *Byte, llvm::Value *Mask);

class CounterUpdate {
public:
  CounterUpdate(const llvm::Function &F, const RuntimeInterface &Runtime,
                const Options &Config);

  /// Adds \p Step to the 64-bit \p Counter. It may split the builder's block.
  void add(llvm::IRBuilderBase &Builder, llvm::Value *Counter,
           llvm::Value *Step) const;

private:
  void addWord(llvm::IRBuilderBase &Builder, llvm::Value *Counter,
               llvm::Value *Step) const;
  void addToLowHalf(llvm::IRBuilderBase &Builder, llvm::Value *Counter,
                    llvm::Value *Step) const;
  void tryToAdd(llvm::IRBuilderBase &Builder, llvm::Value *Half,
                llvm::Value *Step) const;
  /// Returns whether it did.
  llvm::Value *replaceHalfIf(llvm::IRBuilderBase &Builder, llvm::Value *Half,
                             llvm::Value *Seen, llvm::Value *New) const;

  const RuntimeInterface &Runtime;
  CounterMode Mode;
  /// How a thread's update is kept from a signal handler's reset or fork: x86
  /// adds in memory, others have a sequence, and the rest are atomic.
  bool InPlace;
  const UpdateSequence *Sequence;
  bool InAssembly;
  bool InLowHalf;
  bool IsSystemZ;
};

} // namespace xpgo

#endif
