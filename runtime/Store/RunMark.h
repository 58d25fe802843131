//===- RunMark.h - Remember that this run has started ---------------------===//
//
// A run starts a file afresh, but a library that it loads or a program that it
// runs must not do so again. Stock Clang's runtime says that with a variable in
// the environment, and truncates its file if that is unset, which would be a
// SIGBUS for a program that has it mapped. So xpgo uses the same variable.
//
//===----------------------------------------------------------------------===//

#ifndef XPGO_RUNTIME_STORE_RUNMARK_H
#define XPGO_RUNTIME_STORE_RUNMARK_H

#include "../Platform/Environment.h"

namespace xpgo::runtime {

/// Returns false if this process or an ancestor has done so already. It needs a
/// SignalGuard.
inline bool markRunAsStarted() {
  constexpr const char *Variable = "__LLVM_PROFILE_RT_INIT_ONCE";
  if (environment(Variable))
    return false;
  setEnvironment(Variable, Variable);
  return true;
}

} // namespace xpgo::runtime

#endif
