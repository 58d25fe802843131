//===- IndexedCheck.h - Check a .profdata before LLVM's reader sees it ----===//

#ifndef XPGO_PROFILE_INDEXEDCHECK_H
#define XPGO_PROFILE_INDEXEDCHECK_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace xpgo {

llvm::Error checkIndexedProfile(llvm::StringRef Bytes);

} // namespace xpgo

#endif
