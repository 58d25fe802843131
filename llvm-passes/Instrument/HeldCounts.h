//===- HeldCounts.h - Keep a busy counter's value in a register -----------===//

#ifndef XPGO_INSTRUMENT_HELDCOUNTS_H
#define XPGO_INSTRUMENT_HELDCOUNTS_H

#include "Instrument/RecordEmitter.h"
#include "llvm/IR/IRBuilder.h"

namespace llvm {
class TargetTransformInfo;
} // namespace llvm

namespace xpgo {

/// A load, an add and a store of a counter that only this thread writes.
struct PlainUpdate {
  Location Counter;
  llvm::LoadInst *Load;
  llvm::StoreInst *Store;
};

/// Removes the loads of \p Updates, which are all of one function and in its
/// order, where the counter's value is known. Every store stays.
void holdCounts(
    llvm::ArrayRef<PlainUpdate> Updates,
    const llvm::TargetTransformInfo &Target,
    llvm::function_ref<llvm::Value *(llvm::IRBuilderBase &, Location)>
        AddressOf);

} // namespace xpgo

#endif
