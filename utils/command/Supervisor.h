//===- Supervisor.h - Run a command that ends when xpgo does --------------===//

#ifndef XPGO_UTILS_SUPERVISOR_H
#define XPGO_UTILS_SUPERVISOR_H

#include "Process.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace xpgo {

/// Like run(). If xpgo is interrupted or killed meanwhile, all that the command
/// started gets SIGTERM, and then another process calls \p AfterStop.
int runSupervised(const Command &Arguments,
                  llvm::function_ref<void()> AfterStop);

} // namespace xpgo

#endif
