//===- HotTails.h - Keep hot blocks from being merged by their tails ------===//

#ifndef XPGO_TUNE_HOTTAILS_H
#define XPGO_TUNE_HOTTAILS_H

namespace llvm {
class MachineBlockFrequencyInfo;
class MachineFunction;
} // namespace llvm

namespace xpgo {

/// Runs after register allocation, and before LLVM merges tails.
void keepHotTailsApart(llvm::MachineFunction &MF,
                       const llvm::MachineBlockFrequencyInfo &Frequencies);

} // namespace xpgo

#endif
