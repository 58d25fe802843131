//===- Imports.h - Let ThinLTO find what a sample profile names -----------===//

#ifndef XPGO_SAMPLES_IMPORTS_H
#define XPGO_SAMPLES_IMPORTS_H

#include "Samples/SampleNames.h"
#include "llvm/IR/PassManager.h"

namespace llvm {
class ProfileSummaryInfo;
} // namespace llvm

namespace xpgo {

/// For callers. LLVM's loader asks only for the profile's spelling.
void importOtherSpellings(llvm::Module &M,
                          llvm::ArrayRef<llvm::sampleprof::FunctionId> Names,
                          const llvm::ProfileSummaryInfo &Summary);

/// For callees: notes the profile's name of each that callers cannot guess.
void noteProfileNames(llvm::Module &M, const SampleNames &Names,
                      bool CallersSeeNames);

/// Makes an alias of each noted name. It must come last before the link, since
/// nothing in the module uses them.
struct AliasProfileNamesPass : llvm::PassInfoMixin<AliasProfileNamesPass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
};

} // namespace xpgo

#endif
