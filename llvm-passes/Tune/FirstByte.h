//===- FirstByte.h - Settle a string comparison by its first byte ---------===//

#ifndef XPGO_TUNE_FIRSTBYTE_H
#define XPGO_TUNE_FIRSTBYTE_H

namespace llvm {
class CallBase;
class TargetLibraryInfo;
} // namespace llvm

namespace xpgo {

/// Returns whether \p Call is now skipped where the first bytes differ.
bool compareFirstBytes(llvm::CallBase &Call,
                       const llvm::TargetLibraryInfo &Library);

} // namespace xpgo

#endif
