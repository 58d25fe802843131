//===- SampledFunctions.h - What a module knows of its functions' names ---===//

#ifndef XPGO_SAMPLES_SAMPLEDFUNCTIONS_H
#define XPGO_SAMPLES_SAMPLEDFUNCTIONS_H

#include "Samples/SampleNames.h"
#include "llvm/ADT/StringMap.h"

namespace llvm {
class Function;
class Module;
} // namespace llvm

namespace xpgo {

std::vector<SampledFunction> functionsOf(const llvm::Module &M, bool AfterLink);

/// These leave a UniqueStem, by symbol, and a Hash for functionsOf to find.
void recordUniqueStems(llvm::Module &M,
                       const llvm::StringMap<std::string> &Stems);
void recordSampleHash(llvm::Function &F, uint64_t Hash);

} // namespace xpgo

#endif
