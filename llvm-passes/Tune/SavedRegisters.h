//===- SavedRegisters.h - Save only the registers that hot paths need -----===//

#ifndef XPGO_TUNE_SAVEDREGISTERS_H
#define XPGO_TUNE_SAVEDREGISTERS_H

namespace llvm {
class LiveIntervals;
class MachineBlockFrequencyInfo;
class MachineFunction;
} // namespace llvm

namespace xpgo {

/// Runs just before register allocation.
void rationSavedRegisters(llvm::MachineFunction &MF,
                          const llvm::MachineBlockFrequencyInfo &Frequencies,
                          llvm::LiveIntervals &Intervals);

} // namespace xpgo

#endif
