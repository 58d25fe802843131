//===- PendingCounts.h - Counting that is yet to become code --------------===//
//
// Sampled code is copied only after inlining, which under LTO is in the linker.
// A marker names a record of its own module, so it cannot wait that long. It
// becomes a call of one of these undefined functions, with the addresses that
// it counts at, which can be inlined into any module.
//
//===----------------------------------------------------------------------===//

#ifndef XPGO_INSTRUMENT_PENDINGCOUNTS_H
#define XPGO_INSTRUMENT_PENDINGCOUNTS_H

#include "Instrument/RecordEmitter.h"
#include "llvm/IR/IRBuilder.h"
#include <optional>

namespace xpgo {

enum class Pending : uint8_t {
  Add,        ///< (Counter, i32 Region, i64 Offset, i64 Step, i64 Weight)
  CountSize,  ///< (Site, i64 Size, i64 Weight)
  CountCall,  ///< (Site, Cache, i64 Callee, Record, i32 SiteNumber, i64 Weight)
  CountDown,  ///< (Countdown), which gives whether a sample is due.
  TakeSample, ///< (Countdown, i32 FirstSpan), which gives the weight.
};

/// A count's weight is not among \p Operands, and is 1.
llvm::CallInst *insertPending(llvm::IRBuilderBase &Builder, Pending Kind,
                              llvm::ArrayRef<llvm::Value *> Operands);

std::optional<Pending> pendingKindOf(const llvm::Instruction &I);
bool isPendingCount(const llvm::Instruction &I);
bool hasPendingCounts(const llvm::Module &M);
/// Once they have no calls left.
void erasePendingDeclarations(llvm::Module &M);

llvm::Use &weightOf(llvm::Instruction &Count);
/// \p Operand is an address that Location::inSection gave.
Location locationOf(const llvm::CallInst &Call, unsigned Operand,
                    format::Region Region);

} // namespace xpgo

#endif
