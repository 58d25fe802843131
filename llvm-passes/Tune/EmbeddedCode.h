//===- EmbeddedCode.h - Link the code in Embedded/ into a module ----------===//
//
// An optimised program links no library of xpgo's, so what tuning needs at run
// time goes into each object file that needs it.
//
//===----------------------------------------------------------------------===//

#ifndef XPGO_TUNE_EMBEDDEDCODE_H
#define XPGO_TUNE_EMBEDDEDCODE_H

#include "llvm/IR/Module.h"

namespace xpgo {

enum class Embedded : uint8_t { AllocationCache, Processor };

/// Whether \p M is for a 64-bit Linux target, which the code is written for.
bool canEmbedIn(const llvm::Module &M);

/// Defines what \p M declares of \p Part, with all that those use. The linker
/// keeps one definition of each for a binary.
void embed(Embedded Part, llvm::Module &M);

/// A module of xpgo's own making, without the flags that could clash with those
/// of \p Into.
std::unique_ptr<llvm::Module> readForLinking(llvm::StringRef Bitcode,
                                             const llvm::Module &Into);
void linkWhatIsUsed(std::unique_ptr<llvm::Module> Code, llvm::Module &Into);

} // namespace xpgo

#endif
