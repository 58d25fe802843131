//===- CoverageHash.h - Hashes of functions with more counters ------------===//
//
// Coverage gives most functions counters after Clang's own. Such a record must
// not merge with stock's, so it has another hash. Clang's can be worked out
// from that, which lets -fprofile-instr-use read the record.
//
// Before Clang 22, a front-end hash has four more bits at the top. A profile
// that lacks them offers its record under all sixteen values.
//
//===----------------------------------------------------------------------===//

#ifndef XPGO_PROFILE_COVERAGEHASH_H
#define XPGO_PROFILE_COVERAGEHASH_H

#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"

namespace xpgo {

uint64_t coverageHash(uint64_t StockHash, uint64_t NumCounters);

/// Returns a copy of the checked, indexed profile \p Bytes in which this
/// build's Clang finds every function, or null if it does already.
llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>>
withStockHashes(llvm::MemoryBufferRef Bytes);

} // namespace xpgo

#endif
