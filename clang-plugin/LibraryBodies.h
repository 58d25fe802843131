//===- LibraryBodies.h - Compile the C++ library's extern templates -------===//

#ifndef XPGO_LIBRARYBODIES_H
#define XPGO_LIBRARYBODIES_H

#include <string>

namespace clang {
class CompilerInstance;
} // namespace clang

namespace xpgo {

/// A module, as bitcode, that defines the members of `std::basic_string` which
/// this file leaves to the library. Empty if there are none. The file's own
/// module comes out as it would have.
std::string compileLibraryBodies(clang::CompilerInstance &Compiler);

} // namespace xpgo

#endif
