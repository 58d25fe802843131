//===- SyntheticFlow.h - Made-up counts that tell blocks apart ------------===//

#ifndef XPGO_INSTRUMENT_SYNTHETICFLOW_H
#define XPGO_INSTRUMENT_SYNTHETICFLOW_H

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Function.h"
#include <random>

namespace xpgo {

using CalleeSet = llvm::SmallSetVector<const llvm::Value *, 4>;

/// What \p F calls and never gets back from.
CalleeSet findFatalCallees(const llvm::Function &F);

/// A random count, modulo 2^64, for each block of \p F in layout order. The
/// counts obey the rules that Clang's coverage mapping assumes and no others,
/// so two sums of them agree only if they would in every such run. \p F must be
/// as Clang's front end left it. Blocks that can end only in a call of \p
/// Avoided get zero.
std::vector<uint64_t> makeSyntheticFlow(const llvm::Function &F,
                                        const CalleeSet &Avoided,
                                        std::mt19937_64 &Random);

} // namespace xpgo

#endif
