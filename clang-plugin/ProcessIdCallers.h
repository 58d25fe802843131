//===- ProcessIdCallers.h - Functions that may fork, by types -------------===//

#ifndef XPGO_CLANG_PLUGIN_PROCESSIDCALLERS_H
#define XPGO_CLANG_PLUGIN_PROCESSIDCALLERS_H

#include <string>
#include <vector>

namespace clang {
class ASTContext;
} // namespace clang

namespace xpgo {

/// A wrapper of fork returns a pid_t, which the IR cannot tell from an int.
/// Gives the symbols of the functions that get one from a call.
std::vector<std::string>
askClangForProcessIdCallers(clang::ASTContext &Context);

} // namespace xpgo

#endif
