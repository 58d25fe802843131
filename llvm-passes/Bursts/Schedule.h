//===- Schedule.h - Where sampled counting goes in the pipeline -----------===//

#ifndef XPGO_BURSTS_SCHEDULE_H
#define XPGO_BURSTS_SCHEDULE_H

namespace llvm {
class PassBuilder;
} // namespace llvm

namespace xpgo {

/// Call it before scheduling the tuning, which is for the code with no
/// counters.
void scheduleBursts(llvm::PassBuilder &Builder);

} // namespace xpgo

#endif
