//===- ValueSites.h - Emit the code that counts a target or a size --------===//

#ifndef XPGO_INSTRUMENT_VALUESITES_H
#define XPGO_INSTRUMENT_VALUESITES_H

#include "Instrument/CounterUpdate.h"
#include "Instrument/RuntimeInterface.h"

namespace xpgo {

/// \p Cache is a format::CallCache and \p Site its format::CallSite, both in
/// the thread's shard. Leaves \p Builder on the path where \p Callee is not in
/// the cache.
void countIfCached(llvm::IRBuilderBase &Builder, const CounterUpdate &Update,
                   llvm::Value *Callee, llvm::Value *Cache, llvm::Value *Site,
                   llvm::Value *Step);

/// \p Site is a format::SizeSite in the thread's shard.
void countSize(llvm::IRBuilderBase &Builder, const CounterUpdate &Update,
               const RuntimeInterface &Runtime, llvm::Value *Size,
               llvm::Value *Site, llvm::Value *Step);

} // namespace xpgo

#endif
