//===- Compaction.h - Drop what a function's records do not need ----------===//

#ifndef XPGO_PROFILE_COMPACTION_H
#define XPGO_PROFILE_COMPACTION_H

#include "Profile/FunctionTable.h"

namespace xpgo {

/// llvm-profdata keeps every slot that a shard lists. This keeps the used ones,
/// each value once.
llvm::NamedInstrProfRecord
withoutUnusedSlots(llvm::NamedInstrProfRecord Record);

/// Packs its fingerprints, and drops the leak counters that cancel out and the
/// records that tell nothing. It may be left with none.
void compact(FunctionSum &Function);

} // namespace xpgo

#endif
