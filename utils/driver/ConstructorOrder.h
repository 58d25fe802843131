//===- ConstructorOrder.h - See whether LTO has reordered constructors ----===//
//
// Static constructors run in the order of their objects, and programs rely on
// that. But a linker puts all that LTO makes in one place, so an object with no
// bitcode can change sides. The links' maps show where each one went.
//
//===----------------------------------------------------------------------===//

#ifndef XPGO_UTILS_CONSTRUCTORORDER_H
#define XPGO_UTILS_CONSTRUCTORORDER_H

#include "llvm/Support/Error.h"

namespace xpgo {

/// \p PlainMap and \p LTOMap are the files that -Map wrote in the two links.
llvm::Error checkConstructorOrder(llvm::StringRef PlainMap,
                                  llvm::StringRef LTOMap);

} // namespace xpgo

#endif
