//===- ShortMemOps.h - Copy, fill and compare short blocks inline ---------===//

#ifndef XPGO_TUNE_SHORTMEMOPS_H
#define XPGO_TUNE_SHORTMEMOPS_H

#include <cstdint>

namespace llvm {
class CallBase;
class TargetLibraryInfo;
class TargetTransformInfo;
} // namespace llvm

namespace xpgo {

/// If \p Call is a memory operation, handles its usual ranges of sizes inline.
bool inlineShortSizes(llvm::CallBase &Call, uint64_t Runs, uint64_t HotCount,
                      const llvm::TargetLibraryInfo &Library,
                      const llvm::TargetTransformInfo &Costs);

} // namespace xpgo

#endif
