//===- Imports.h - Redirect a loaded library's calls of a function --------===//

#ifndef XPGO_UTILS_IMPORTS_H
#define XPGO_UTILS_IMPORTS_H

#include "llvm/ADT/StringRef.h"

namespace xpgo {

/// Makes \p Library, a handle from dlopen, call \p Replacement where it calls
/// the imported function \p Symbol. Returns whether it imports one.
bool redirectImport(void *Library, llvm::StringRef Symbol, void *Replacement);

} // namespace xpgo

#endif
