//===- InlineAssembly.h - Find what LTO cannot see in a fat object --------===//

#ifndef XPGO_UTILS_INLINEASSEMBLY_H
#define XPGO_UTILS_INLINEASSEMBLY_H

#include "llvm/Support/MemoryBufferRef.h"

namespace xpgo {

/// Whether assembly in a function of \p Bitcode spells out the name of one of
/// \p Object's symbols. LTO may drop or rename that symbol, and a shared
/// library then links without an error and calls address 0.
bool assemblyNamesSymbol(llvm::MemoryBufferRef Object,
                         llvm::MemoryBufferRef Bitcode);

} // namespace xpgo

#endif
