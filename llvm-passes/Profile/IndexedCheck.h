//===- IndexedCheck.h - Check a .profdata before LLVM's reader sees it ----===//

#ifndef XPGO_PROFILE_INDEXEDCHECK_H
#define XPGO_PROFILE_INDEXEDCHECK_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace xpgo {

using BadEntryHandler = llvm::function_ref<void(llvm::StringRef Name)>;

/// With \p OnBadEntry, a function whose name or records are corrupt is no
/// error. The caller must then not look it up.
llvm::Error checkIndexedProfile(llvm::StringRef Bytes,
                                BadEntryHandler OnBadEntry = nullptr);

} // namespace xpgo

#endif
