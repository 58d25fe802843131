//===- StockPipeline.h - Take the place of a pass in LLVM's pipeline ------===//
//
// Stock Clang instruments and annotates just after a small inliner, where
// there is no extension point. Hashes only agree if xpgo works on the same IR,
// so its passes run inside the callback that refuses stock's. The two liberties
// which that takes with LLVM's interfaces are both in this file's source.
//
//===----------------------------------------------------------------------===//

#ifndef XPGO_STOCKPIPELINE_H
#define XPGO_STOCKPIPELINE_H

#include "llvm/ADT/StringMap.h"
#include "llvm/IR/PassManager.h"
#include "llvm/Support/PGOOptions.h"

namespace llvm {
class PassBuilder;
} // namespace llvm

namespace xpgo {

/// What to run instead, by the class name of the pass to refuse.
struct Replacements {
  llvm::StringMap<
      std::function<void(llvm::Module &, llvm::ModulePassManager &)>>
      OnModule;
  llvm::StringMap<std::function<void(llvm::FunctionPassManager &)>> OnFunction;
  /// For a module pass that is kept unless the function returns true.
  llvm::StringMap<
      std::function<bool(llvm::Module &, llvm::ModulePassManager &)>>
      AtTimes;
  llvm::StringMap<std::function<void(llvm::Module &)>> AfterOnModule;
  /// What to run just before and just after a function pass that is kept.
  llvm::StringMap<std::function<void(llvm::FunctionPassManager &)>> Before,
      After;
  /// Those of the above that LLVM's registry of passes leaves out.
  llvm::SmallVector<llvm::StringRef> Unregistered;
};

/// Returns false, and does nothing, if \p Builder has replacements already. A
/// pass that LLVM does not have, or that it runs all the same, is an error.
bool replacePasses(llvm::PassBuilder &Builder, Replacements Table);

/// For an LLVM that differs from what xpgo relies on. \p Fact follows "this
/// LLVM".
void reportMisfit(const llvm::Module &M, const llvm::Twine &Fact);

/// What Clang, lld or opt asked \p Builder to do with profiles.
const std::optional<llvm::PGOOptions> &
profileOptionsOf(const llvm::PassBuilder &Builder);

} // namespace xpgo

#endif
