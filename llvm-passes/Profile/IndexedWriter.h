//===- IndexedWriter.h - Write a .profdata --------------------------------===//

#ifndef XPGO_PROFILE_INDEXEDWRITER_H
#define XPGO_PROFILE_INDEXEDWRITER_H

#include "Profile/FunctionTable.h"
#include "llvm/Support/MemoryBuffer.h"

namespace xpgo {

/// The bytes do not depend on the order in which \p Table was filled.
std::unique_ptr<llvm::MemoryBuffer> writeIndexedProfile(FunctionTable &Table);

} // namespace xpgo

#endif
