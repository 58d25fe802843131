//===- ForeignNames.h - A shard's room for other binaries' functions ------===//
//
// A reader names a call's target only by a record in the same raw profile. So a
// shard has spare records, a hash table by id, and spare space among its names.
// Each store that fills them leaves the profile readable.
//
//===----------------------------------------------------------------------===//

#ifndef XPGO_RUNTIME_COUNTS_FOREIGNNAMES_H
#define XPGO_RUNTIME_COUNTS_FOREIGNNAMES_H

#include "Counts.h"

namespace xpgo::runtime {

struct ForeignFunction {
  uint64_t NameHash = 0;
  const char *Name = nullptr;
  size_t NameSize = 0;
};

/// Returns the function's id in \p Shard, or 0 if there is no room to name it.
uint32_t nameForeign(Counts Shard, const ForeignFunction &Function);
/// As many as fit. \p From may be damaged.
void copyForeignNames(Counts To, Counts From);

} // namespace xpgo::runtime

#endif
