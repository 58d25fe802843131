//===- CoverageSupport.h - The plugin's part in source coverage -----------===//

#ifndef XPGO_CLANG_PLUGIN_COVERAGESUPPORT_H
#define XPGO_CLANG_PLUGIN_COVERAGESUPPORT_H

#include <memory>

namespace clang {
class ASTConsumer;
class CompilerInstance;
} // namespace clang

namespace xpgo {

/// Adds to \p Other what -fcoverage-mapping needs for true counts, and what
/// -fprofile-instr-use needs to read them.
std::unique_ptr<clang::ASTConsumer>
addCoverageSupport(clang::CompilerInstance &Compiler,
                   std::unique_ptr<clang::ASTConsumer> Other);

} // namespace xpgo

#endif
