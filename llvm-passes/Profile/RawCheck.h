//===- RawCheck.h - Check a raw profile before LLVM's reader sees it ------===//

#ifndef XPGO_PROFILE_RAWCHECK_H
#define XPGO_PROFILE_RAWCHECK_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace xpgo {

/// The size of the raw profile at the start of \p Bytes.
llvm::Expected<uint64_t> checkRawProfile(llvm::StringRef Bytes);

/// Where the first raw profile after the start of \p Bytes begins, or their
/// size if none does.
uint64_t findNextRawProfile(llvm::StringRef Bytes);

} // namespace xpgo

#endif
