//===- LibraryMembers.h - Let hot calls of the C++ library be inlined -----===//

#ifndef XPGO_TUNE_LIBRARYMEMBERS_H
#define XPGO_TUNE_LIBRARYMEMBERS_H

#include "llvm/IR/PassManager.h"

namespace xpgo {

/// Leaves \p Bitcode, which defines members of the library, in \p M.
void recordLibraryBodies(llvm::Module &M, llvm::StringRef Bitcode);

/// Runs once the profile is applied, and takes the record away.
struct CopyLibraryMembersPass : llvm::PassInfoMixin<CopyLibraryMembersPass> {
  llvm::PreservedAnalyses run(llvm::Module &M,
                              llvm::ModuleAnalysisManager &MAM);
  static bool isRequired() { return true; }
};

} // namespace xpgo

#endif
