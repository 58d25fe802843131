//===- ReadableNames.h - Functions' names as people know them -------------===//
//
// Each of these takes a symbol, or a name from a profile.
//
//===----------------------------------------------------------------------===//

#ifndef XPGO_UTILS_READABLENAMES_H
#define XPGO_UTILS_READABLENAMES_H

#include "llvm/ADT/StringRef.h"

namespace xpgo {

/// Demangled, without the file and the optimiser's suffixes.
std::string fullName(llvm::StringRef Name);

/// As much as fits in a column, and always the function's own name:
/// `std::vector<...>::_M_realloc_insert<...>(...)`.
std::string shortName(llvm::StringRef Name);

/// With no template arguments or parameters: `std::vector::push_back`.
std::string qualifiedName(llvm::StringRef Name);

/// A name or a path may hold bytes that a terminal would obey.
std::string printable(std::string Text);
/// Or bytes that JSON cannot hold.
std::string asUTF8(llvm::StringRef Bytes);

} // namespace xpgo

#endif
