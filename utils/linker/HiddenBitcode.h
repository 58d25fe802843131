//===- HiddenBitcode.h - Bitcode in an object that only xpgo's links use --===//
//
// A fat object holds machine code, and the same code as bitcode. As Clang
// writes it, that is not safe in a build that does not expect it: ar and nm
// read the bitcode instead, which another version of LLVM cannot, and `ld -r`
// and objcopy change only the machine code.
//
// So the bitcode's section gets a name that no other tool knows, and the object
// a seal after its end. Copies and archives keep the seal. A tool that rewrites
// the object drops it, and from then on the object is only machine code.
//
//===----------------------------------------------------------------------===//

#ifndef XPGO_UTILS_HIDDENBITCODE_H
#define XPGO_UTILS_HIDDENBITCODE_H

#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBufferRef.h"

namespace xpgo {

/// \p Path is a fat object. It gets no seal if \p IsUnsafe says
/// so of the object and its bitcode.
llvm::Error hideBitcode(
    llvm::StringRef Path,
    llvm::function_ref<bool(llvm::MemoryBufferRef, llvm::MemoryBufferRef)>
        IsUnsafe);

/// The bitcode that hideBitcode() left in \p File, or else \p File itself.
llvm::MemoryBufferRef revealBitcode(llvm::MemoryBufferRef File);

} // namespace xpgo

#endif
