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
// Options that came later, and so are never given.
#if LLVM_VERSION_MAJOR < 21
constexpr ID OPT_fprofile_continuous = OPT_INVALID;
#endif
#if LLVM_VERSION_MAJOR < 20
constexpr ID OPT_fprofile_generate_cold_function_coverage = OPT_INVALID;
constexpr ID OPT_fprofile_generate_cold_function_coverage_EQ = OPT_INVALID;
#endif
} // namespace xpgo
#endif

namespace xpgo {
/// Those of distributed ThinLTO, which `-fthinlto-index=` runs.
constexpr bool LTOBackEndsRunPlugins = LLVM_VERSION_MAJOR >= 23;
} // namespace xpgo

#endif
