//===- MemoryProfileCheck.h - Check the MemProf part of a .profdata -------===//

#ifndef XPGO_PROFILE_MEMORYPROFILECHECK_H
#define XPGO_PROFILE_MEMORYPROFILECHECK_H

#include "llvm/ADT/StringRef.h"

namespace xpgo {

/// Covers what LLVM reads when it opens the file, and the tables' chains. The
/// records and call stacks in them are for Clang's own pass.
bool memoryProfileIsSound(llvm::StringRef Bytes, uint64_t Offset);

} // namespace xpgo

#endif
