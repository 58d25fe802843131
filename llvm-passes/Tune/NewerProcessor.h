//===- NewerProcessor.h - What a function may be compiled again for -------===//

#ifndef XPGO_TUNE_NEWERPROCESSOR_H
#define XPGO_TUNE_NEWERPROCESSOR_H

#include "llvm/IR/Function.h"
#include "llvm/TargetParser/Triple.h"

namespace xpgo {

struct NewerProcessor {
  llvm::Triple::ArchType Architecture;
  llvm::StringLiteral Name; ///< As in Embedded/Processor.cpp.
  llvm::StringLiteral Features;
  /// A function whose features name one of these has it, or must not have it.
  llvm::StringLiteral Decisive;

  /// Null if \p M's target has none.
  static const NewerProcessor *of(const llvm::Module &M);

  /// Whether \p F lacks it, and would give the very same results with it.
  bool suits(const llvm::Function &F) const;
  void enableIn(llvm::Function &F) const;
  /// The byte that a constructor sets if the program runs on one.
  llvm::Constant *presenceIn(llvm::Module &M) const;
};

} // namespace xpgo

#endif
