//===- UsePass.h - Apply a profile to a module ----------------------------===//

#ifndef XPGO_USE_USEPASS_H
#define XPGO_USE_USEPASS_H

#include "Options.h"
#include "llvm/IR/PassManager.h"

namespace xpgo {

class IndexedProfile;
struct FileMatch;
struct FunctionFlow;

/// xpgo-use<profile=FILE>
class UsePass : public llvm::PassInfoMixin<UsePass> {
public:
  explicit UsePass(Options Config) : Config(std::move(Config)) {}
  llvm::PreservedAnalyses run(llvm::Module &M,
                              llvm::ModuleAnalysisManager &MAM);
  static bool isRequired() { return true; }

private:
  void apply(llvm::Module &M, const IndexedProfile &Profile,
             llvm::ArrayRef<FunctionFlow> Flows, FileMatch &Matches,
             llvm::ModuleAnalysisManager &MAM) const;

  Options Config;
};

} // namespace xpgo

#endif
