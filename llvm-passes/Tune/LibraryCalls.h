//===- LibraryCalls.h - Call the standard libraries without a stub --------===//

#ifndef XPGO_TUNE_LIBRARYCALLS_H
#define XPGO_TUNE_LIBRARYCALLS_H

namespace llvm {
class CallBase;
class TargetLibraryInfo;
} // namespace llvm

namespace xpgo {

/// Does for the callee of a hot call what -fno-plt does for every function.
/// It may replace \p Call.
void bypassStub(llvm::CallBase &Call, const llvm::TargetLibraryInfo &Library);

} // namespace xpgo

#endif
