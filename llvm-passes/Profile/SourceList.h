//===- SourceList.h - Which source file each function is from -------------===//
//
// A profile names the file of a static function only. So an instrumented object
// lists its functions' files in a section that is never loaded, and the linker
// joins the lists. An entry is the hash of each function's profile name, as 16
// hexadecimal digits, then a space, the file's path and a zero byte.
//
//===----------------------------------------------------------------------===//

#ifndef XPGO_PROFILE_SOURCELIST_H
#define XPGO_PROFILE_SOURCELIST_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace xpgo {

inline constexpr llvm::StringLiteral SourceListSection = ".xpgo.sources";

/// Without the zero byte.
std::string sourceListEntry(llvm::StringRef File,
                            llvm::ArrayRef<uint64_t> NameHashes);

using SourceVisitor =
    llvm::function_ref<void(uint64_t NameHash, llvm::StringRef File)>;
void readSourceList(llvm::StringRef Section, SourceVisitor Visit);

} // namespace xpgo

#endif
