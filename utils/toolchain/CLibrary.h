//===- CLibrary.h - Check that a target gets the C library that it names --===//
//
// Given x86_64-linux-musl and no sysroot, Clang takes the machine's own glibc
// and says nothing. With a sysroot it can still prefer a cross GCC's glibc.
//
//===----------------------------------------------------------------------===//

#ifndef XPGO_UTILS_CLIBRARY_H
#define XPGO_UTILS_CLIBRARY_H

#include "Target.h"

namespace xpgo {

/// Neither fails if there is no C library at all.
llvm::Error checkCHeaders(const Target &For);
/// \p Folders are those that the link names with -L.
llvm::Error checkCLibrary(const Target &For, Command Folders);

} // namespace xpgo

#endif
