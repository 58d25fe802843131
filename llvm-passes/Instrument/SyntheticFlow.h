//===- SyntheticFlow.h - Made-up counts that tell blocks apart ------------===//

#ifndef XPGO_INSTRUMENT_SYNTHETICFLOW_H
#define XPGO_INSTRUMENT_SYNTHETICFLOW_H

#include "llvm/IR/Function.h"
#include <random>

namespace xpgo {

/// What to do about arms that lead straight to a call that never returns.
enum class FatalArms : uint8_t { Taken, Avoided };

/// A random count, modulo 2^64, for each block of \p F in layout order. The
/// counts obey the rules that Clang's coverage mapping assumes and no others,
/// so two sums of them agree only if they would in every such run. \p F must be
/// as Clang's front end left it.
std::vector<uint64_t> makeSyntheticFlow(const llvm::Function &F, FatalArms Arms,
                                        std::mt19937_64 &Random);

} // namespace xpgo

#endif
