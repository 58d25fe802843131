//===- HotJumps.h - Take unconditional jumps off hot paths ----------------===//

#ifndef XPGO_TUNE_HOTJUMPS_H
#define XPGO_TUNE_HOTJUMPS_H

namespace llvm {
class MachineBlockFrequencyInfo;
class MachineFunction;
} // namespace llvm

namespace xpgo {

/// Forbids or allows copying a switch's jump through its table. Copied before
/// register allocation, its edges could no longer be split, and every case's
/// moves would run before every jump.
void pinJumpTables(llvm::MachineFunction &MF, bool Pinned);

/// Runs once the blocks are laid out.
void replaceHotJumps(llvm::MachineFunction &MF,
                     const llvm::MachineBlockFrequencyInfo &Frequencies);

} // namespace xpgo

#endif
