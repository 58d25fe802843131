//===- IndexedWriter.h - Write a .profdata --------------------------------===//

#ifndef XPGO_PROFILE_INDEXEDWRITER_H
#define XPGO_PROFILE_INDEXEDWRITER_H

#include "Profile/FunctionTable.h"
#include "llvm/Support/MemoryBuffer.h"

namespace xpgo {

/// Gives the other hashes by which a record is to be found. The copies that
/// have them are left out of the summary.
using HashAliases = llvm::function_ref<llvm::SmallVector<uint64_t>(
    const llvm::NamedInstrProfRecord &)>;

/// In the version of the format that this build's Clang has. The bytes do not
/// depend on the order in which \p Table was filled.
std::unique_ptr<llvm::MemoryBuffer>
writeIndexedProfile(FunctionTable &Table, HashAliases AliasesOf = nullptr);

} // namespace xpgo

#endif
