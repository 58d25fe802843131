//===- DirectivePlanner.h - Follow control through OpenMP regions ---------===//

#ifndef XPGO_CLANG_PLUGIN_DIRECTIVEPLANNER_H
#define XPGO_CLANG_PLUGIN_DIRECTIVEPLANNER_H

namespace clang {
class OMPExecutableDirective;
} // namespace clang

namespace xpgo {

class CountPlanner;

/// \p Statements is walking the function that holds \p Directive.
void planDirective(clang::OMPExecutableDirective &Directive,
                   CountPlanner &Statements);

} // namespace xpgo

#endif
