//===- Diagnostics.h - Errors and warnings from passes --------------------===//

#ifndef XPGO_DIAGNOSTICS_H
#define XPGO_DIAGNOSTICS_H

#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/Module.h"

namespace xpgo {

inline void reportError(const llvm::Module &M, const llvm::Twine &Message) {
  M.getContext().diagnose(
      llvm::DiagnosticInfoPGOProfile(nullptr, "xpgo: " + Message));
}

/// Clang files it under -Wbackend-plugin, like its own profile warnings.
inline void reportWarning(const llvm::Module &M, const llvm::Twine &Message) {
  M.getContext().diagnose(llvm::DiagnosticInfoPGOProfile(
      M.getSourceFileName().c_str(), Message, llvm::DS_Warning));
}

} // namespace xpgo

#endif
