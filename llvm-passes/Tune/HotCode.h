//===- HotCode.h - Which code is worth tuning -----------------------------===//

#ifndef XPGO_TUNE_HOTCODE_H
#define XPGO_TUNE_HOTCODE_H

#include "llvm/IR/PassManager.h"

namespace llvm {
class Instruction;
class ProfileSummaryInfo;
} // namespace llvm

namespace xpgo {

struct HotInstruction {
  llvm::Instruction *I;
  uint64_t Runs;
};

class HotCode {
public:
  HotCode(llvm::Module &M, llvm::ModuleAnalysisManager &MAM);
  HotCode(llvm::Function &F, llvm::FunctionAnalysisManager &FAM);

  /// A block that ran this often is hot. Zero if the module has no counts.
  uint64_t threshold() const { return Threshold; }
  /// Whether a call that ran this often deserves a whole function inline.
  bool isVeryHot(uint64_t Runs) const { return Runs / 16 >= Threshold; }
  /// Those in hot blocks. None if \p F is not to be tuned, or has been.
  llvm::SmallVector<HotInstruction> instructionsOf(llvm::Function &F) const;

  llvm::FunctionAnalysisManager &FAM;

private:
  HotCode(const llvm::ProfileSummaryInfo *Summary,
          llvm::FunctionAnalysisManager &FAM);

  uint64_t Threshold = 0;
};

/// Whether \p F is optimised for speed, with no sanitizer to disturb.
bool mayBeTuned(const llvm::Function &F);

/// For -Rpass=xpgo-tune.
void reportTuning(const llvm::Instruction &At, llvm::StringRef Name,
                  const llvm::Twine &Text);

} // namespace xpgo

#endif
