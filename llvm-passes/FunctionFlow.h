//===- FunctionFlow.h - What a profile says about a function --------------===//

#ifndef XPGO_FUNCTIONFLOW_H
#define XPGO_FUNCTIONFLOW_H

#include "Profile/FlowGraph.h"
#include "llvm/IR/PassManager.h"
#include <optional>
#include <string>

namespace llvm {
class BasicBlock;
class CallBase;
class SelectInst;
class TargetLibraryInfo;
} // namespace llvm

namespace xpgo {

/// How a profile placed its counters.
struct PlacementStyle {
  bool ContextSensitive = false;
  bool CountEntry = false;
  bool CountLoopEntries = false;

  /// As \p M's switches ask.
  static PlacementStyle askedFor(const llvm::Module &M, bool ContextSensitive);
};

/// The one description of a function that both builds work from, so that they
/// cannot disagree about what a counter or a site means.
struct FunctionFlow {
  /// Splits the critical edges of `indirectbr`, and changes nothing else.
  FunctionFlow(llvm::Function &F, llvm::FunctionAnalysisManager &FAM,
               PlacementStyle Style);

  llvm::Function &F;
  std::string Name;
  uint64_t Hash = 0;
  FlowGraph Graph;
  std::vector<llvm::BasicBlock *> Blocks;
  std::vector<llvm::SelectInst *> Selects;
  std::vector<llvm::CallBase *> IndirectCalls;
  std::vector<llvm::CallBase *> MemoryOperations;
};

/// Whether \p F has a body that may be given counters.
bool isProfiled(const llvm::Function &F);

/// The argument that holds the size, if \p Call copies, fills or compares a
/// number of bytes that is not constant.
std::optional<unsigned>
variableSizeArgument(const llvm::CallBase &Call,
                     const llvm::TargetLibraryInfo &TLI);

/// The same, unless `no_builtin` says that the call must be made.
std::optional<unsigned>
inlinableSizeArgument(const llvm::CallBase &Call,
                      const llvm::TargetLibraryInfo &TLI);

} // namespace xpgo

#endif
