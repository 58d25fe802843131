//===- FunctionNames.h - The spellings of a function's name ---------------===//
//
// In full, a profile name is `PATH;SYMBOL.__uniq.N.llvm.N`. Only a local
// function has a path. `.__uniq.N` comes from -funique-internal-linkage-names,
// and other suffixes from the optimiser.
//
//===----------------------------------------------------------------------===//

#ifndef XPGO_PROFILE_FUNCTIONNAMES_H
#define XPGO_PROFILE_FUNCTIONNAMES_H

#include "llvm/ADT/SmallString.h"

namespace xpgo {

/// With a function's symbol after it, the name of an empty function that says
/// that the training build copied that one. It is none of the program's.
inline constexpr llvm::StringLiteral SpecializationMark = "__xpgo_specialized.";

/// The path, which may be empty, and the symbol.
std::pair<llvm::StringRef, llvm::StringRef> splitPath(llvm::StringRef Name);

/// Drops the optimiser's suffixes, and keeps the path and `.__uniq.N`.
llvm::StringRef canonicalName(llvm::StringRef Name);

/// The symbol alone, with no path and no suffix.
llvm::StringRef bareName(llvm::StringRef Name);

/// What is left when linkage and parameters are ignored too: `ns::f`, for a
/// function that is not a template or a special member. Otherwise bareName.
llvm::SmallString<64> plainName(llvm::StringRef Name);

} // namespace xpgo

#endif
