//===- CompleteSwitch.h - Spare a switch on a byte its range check --------===//

#ifndef XPGO_TUNE_COMPLETESWITCH_H
#define XPGO_TUNE_COMPLETESWITCH_H

namespace llvm {
class SwitchInst;
class TargetTransformInfo;
} // namespace llvm

namespace xpgo {

/// Gives every possible value a case, if that pays.
bool complete(llvm::SwitchInst &Switch, const llvm::TargetTransformInfo &Costs);

} // namespace xpgo

#endif
