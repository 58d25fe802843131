//===- UniqueStems.h - What unique names would call a C function ----------===//

#ifndef XPGO_CLANG_PLUGIN_UNIQUESTEMS_H
#define XPGO_CLANG_PLUGIN_UNIQUESTEMS_H

#include "llvm/ADT/StringMap.h"
#include <string>

namespace clang {
class ASTContext;
} // namespace clang

namespace xpgo {

/// -funique-internal-linkage-names mangles a static C function's name, with
/// types that its IR no longer has. Gives that name for each plain one.
llvm::StringMap<std::string> askClangForUniqueStems(clang::ASTContext &Context);

} // namespace xpgo

#endif
