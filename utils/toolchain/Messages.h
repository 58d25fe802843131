//===- Messages.h - Errors and warnings from the driver and the command ---===//

#ifndef XPGO_UTILS_MESSAGES_H
#define XPGO_UTILS_MESSAGES_H

#include "llvm/Support/Error.h"
#include "llvm/Support/WithColor.h"

namespace xpgo {

inline void printWarning(const llvm::Twine &Message) {
  llvm::WithColor::warning(llvm::errs(), "xpgo") << Message << '\n';
}

inline void printNote(const llvm::Twine &Message) {
  llvm::WithColor::note(llvm::errs(), "xpgo") << Message << '\n';
}

/// Returns the exit status for a failure.
inline int printError(llvm::Error Problem) {
  llvm::handleAllErrors(std::move(Problem), [](const llvm::ErrorInfoBase &One) {
    llvm::WithColor::error(llvm::errs(), "xpgo") << One.message() << '\n';
  });
  return 1;
}

} // namespace xpgo

#endif
