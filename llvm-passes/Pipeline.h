//===- Pipeline.h - Schedule xpgo's passes --------------------------------===//

#ifndef XPGO_PIPELINE_H
#define XPGO_PIPELINE_H

#include "TargetABI.h"
#include <functional>
#include <string>
#include <vector>

namespace llvm {
class Module;
class PassBuilder;
} // namespace llvm

namespace xpgo {

/// Makes \p Builder's pipelines run xpgo's profile passes instead of stock's.
/// \p Arguments are xpgo's own options.
void schedulePasses(llvm::PassBuilder &Builder,
                    const std::vector<std::string> &Arguments);

/// Starts the pipelines by recording in the module what only Clang knows.
void scheduleRecording(llvm::PassBuilder &Builder, const TargetABI &ABI,
                       const std::vector<std::string> &Arguments);

void scheduleFirst(llvm::PassBuilder &Builder,
                   const std::function<void(llvm::Module &)> &Step);

} // namespace xpgo

#endif
