//===- InstrumentPass.h - Place counters and value sites ------------------===//

#ifndef XPGO_INSTRUMENT_INSTRUMENTPASS_H
#define XPGO_INSTRUMENT_INSTRUMENTPASS_H

#include "FunctionFlow.h"
#include "Options.h"
#include "llvm/IR/PassManager.h"

namespace xpgo {

struct FileMatch;

/// xpgo-instrument: inserts the markers that xpgo-lower turns into code.
class InstrumentPass : public llvm::PassInfoMixin<InstrumentPass> {
public:
  explicit InstrumentPass(Options Config) : Config(std::move(Config)) {}
  llvm::PreservedAnalyses run(llvm::Module &M,
                              llvm::ModuleAnalysisManager &MAM);
  static bool isRequired() { return true; }

private:
  Options Config;
};

/// The same for a build that also uses a profile. \p Flows must be from before
/// that was applied, or its weights would move the counters.
void instrumentFlows(llvm::Module &M, llvm::ArrayRef<FunctionFlow> Flows,
                     const FileMatch &Earlier, PlacementStyle Style,
                     const Options &Config, llvm::FunctionAnalysisManager &FAM);

} // namespace xpgo

#endif
