//===- Schedule.h - Where the tuning steps go in the pipeline -------------===//

#ifndef XPGO_TUNE_SCHEDULE_H
#define XPGO_TUNE_SCHEDULE_H

#include <functional>

namespace llvm {
class Module;
class PassBuilder;
} // namespace llvm

namespace xpgo {

/// Adds the steps that follow inlining, for the modules that \p IsWanted.
void scheduleTuning(llvm::PassBuilder &Builder,
                    const std::function<bool(const llvm::Module &)> &IsWanted);

} // namespace xpgo

#endif
