//===- Probes.cpp - Recognise a build system's test of the compiler -------===//

#include "Probes.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace xpgo {

static bool belongsToProbe(StringRef File) {
  if (File.empty())
    return false;
  // Autoconf deletes conftest.* when it ends, so no project has such a file.
  if (is_contained({"conftest", "CMakeCCompilerId", "CMakeCXXCompilerId"},
                   sys::path::stem(File)))
    return true;
  std::string Path = absolutePath(File);
  return any_of(
      std::array{"/CMakeFiles/CMakeScratch/", "/CMakeFiles/CMakeTmp/",
                 "/meson-private/"},
      [&](StringRef Folder) { return StringRef(Path).contains(Folder); });
}

bool isProbe(const Invocation &Asked) {
  return belongsToProbe(Asked.Output) || any_of(Asked.Sources, belongsToProbe);
}

} // namespace xpgo
