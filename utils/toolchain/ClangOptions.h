//===- ClangOptions.h - Clang's table of options, in every version --------===//

#ifndef XPGO_UTILS_CLANGOPTIONS_H
#define XPGO_UTILS_CLANGOPTIONS_H

#include "llvm/Config/llvm-config.h"

#if LLVM_VERSION_MAJOR >= 22
#include "clang/Options/Options.h"
namespace xpgo {
using namespace clang::options;
using clang::getDriverOptTable;
} // namespace xpgo
#else
#include "clang/Driver/Options.h"
namespace xpgo {
using namespace clang::driver::options;
using clang::driver::getDriverOptTable;
} // namespace xpgo
#endif

#endif
