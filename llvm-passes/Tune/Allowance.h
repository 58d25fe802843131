//===- Allowance.h - How much one step may grow a function ----------------===//

#ifndef XPGO_TUNE_ALLOWANCE_H
#define XPGO_TUNE_ALLOWANCE_H

#include "llvm/CodeGen/MachineBasicBlock.h"

namespace xpgo {

inline unsigned sizeOf(const llvm::MachineBasicBlock &Block) {
  return llvm::count_if(Block, [](const llvm::MachineInstr &I) {
    return !I.isMetaInstruction();
  });
}

/// In instructions: 5% of the function's, or a few if it is small.
class Allowance {
public:
  explicit Allowance(unsigned FunctionSize)
      : Left(std::max(FunctionSize / 20, 32U)) {}

  bool spend(unsigned Size) {
    if (Size > Left)
      return false;
    Left -= Size;
    return true;
  }

private:
  unsigned Left;
};

} // namespace xpgo

#endif
