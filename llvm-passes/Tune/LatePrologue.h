//===- LatePrologue.h - Choose between two bodies before making a frame ---===//

#ifndef XPGO_TUNE_LATEPROLOGUE_H
#define XPGO_TUNE_LATEPROLOGUE_H

#include "llvm/CodeGen/MachineBasicBlock.h"

namespace xpgo {

/// The test and the tail call that forwardIf puts at a function's start.
class ForwardingCheck {
public:
  /// Call these before and after the passes that place the prologue.
  void takeOut(llvm::MachineFunction &MF);
  void putBack(llvm::MachineFunction &MF);

private:
  llvm::SmallVector<llvm::MachineInstr *> Test;
  llvm::MachineInstr *Call = nullptr; ///< Null if nothing is taken out.
  llvm::MachineBasicBlock *Forward = nullptr;
  llvm::MachineBasicBlock *Body = nullptr;
  llvm::MachineBasicBlock *FallsInto = nullptr; ///< From the end of Test.
  llvm::BranchProbability ToForward;
};

} // namespace xpgo

#endif
