//===- ClangABI.h - Ask Clang about the target's ABI ----------------------===//

#ifndef XPGO_CLANG_PLUGIN_CLANGABI_H
#define XPGO_CLANG_PLUGIN_CLANGABI_H

#include "TargetABI.h"

namespace clang {
class ASTContext;
class CompilerInstance;
} // namespace clang

namespace xpgo {

TargetABI askClangForABI(clang::CompilerInstance &Compiler,
                         clang::ASTContext &Context);

} // namespace xpgo

#endif
