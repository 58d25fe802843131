//===- RecordCheck.h - Refuse records that no run can have written --------===//

#ifndef XPGO_PROFILE_RECORDCHECK_H
#define XPGO_PROFILE_RECORDCHECK_H

#include "llvm/ProfileData/InstrProf.h"

namespace xpgo {

/// LLVM's hash tables keep the two highest keys for their own use.
inline bool isReservedKey(uint64_t Key) { return Key >= UINT64_MAX - 1; }

bool isPossibleHash(uint64_t Hash, llvm::InstrProfKind Kind);

/// Whether a leak record's site with the number \p Site can have these keys.
bool areLeakKeys(llvm::ArrayRef<uint64_t> Keys, uint32_t Site);

/// \p Records are all those of one name.
llvm::Error checkRecords(llvm::ArrayRef<llvm::NamedInstrProfRecord> Records,
                         llvm::InstrProfKind Kind);

llvm::Error impossibleCount(llvm::StringRef Function, uint64_t Count);

} // namespace xpgo

#endif
