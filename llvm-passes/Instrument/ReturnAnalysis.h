//===- ReturnAnalysis.h - Which calls return exactly once -----------------===//

#ifndef XPGO_INSTRUMENT_RETURNANALYSIS_H
#define XPGO_INSTRUMENT_RETURNANALYSIS_H

#include "llvm/ADT/DenseSet.h"

namespace llvm {
class CallBase;
class Function;
class Instruction;
class Module;
} // namespace llvm

namespace xpgo {

class ReturnAnalysis {
public:
  explicit ReturnAnalysis(const llvm::Module &M);

  /// Whether \p I is a call that may not return (exit, longjmp, an exception,
  /// a wait that never ends), or may return twice (fork, setjmp).
  bool mayLeak(const llvm::Instruction &I) const;

private:
  llvm::DenseSet<const llvm::Function *> LeakingBodies;
};

} // namespace xpgo

#endif
