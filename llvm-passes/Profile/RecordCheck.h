//===- RecordCheck.h - Refuse records that no run can have written --------===//

#ifndef XPGO_PROFILE_RECORDCHECK_H
#define XPGO_PROFILE_RECORDCHECK_H

#include "llvm/ProfileData/InstrProf.h"

namespace xpgo {

/// \p Records may come from any format. With a record, they must include the
/// others of its name.
llvm::Error checkRecords(llvm::ArrayRef<llvm::NamedInstrProfRecord> Records,
                         llvm::InstrProfKind Kind);

llvm::Error impossibleCount(llvm::StringRef Function, uint64_t Count);

} // namespace xpgo

#endif
