//===- ProfileCopy.h - Read a profile that programs are writing to --------===//

#ifndef XPGO_PROFILE_PROFILECOPY_H
#define XPGO_PROFILE_PROFILECOPY_H

#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"

namespace xpgo {

/// If the copy is damaged, so is the file.
llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>>
readCopy(llvm::StringRef Path);

} // namespace xpgo

#endif
