//===- ProjectPaths.cpp - Name files as they are seen from a project ------===//

#include "ProjectPaths.h"
#include "Process.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace xpgo {

static std::string resolve(StringRef Path) {
  std::string Real = realPath(Path);
  return Real.empty() ? absolutePath(Path) : Real;
}

ProjectPaths::ProjectPaths(StringRef Folder) : Root(resolve(Folder)) {}

const std::string &ProjectPaths::nameOf(StringRef Path) {
  auto [Entry, IsNew] = Names.try_emplace(Path);
  if (IsNew) {
    std::string Real = resolve(Path);
    StringRef Name = Real;
    Name.consume_front(StringRef(Root).rtrim('/').str() + "/");
    Entry->second = Name;
  }
  return Entry->second;
}

bool isCompilerProbe(StringRef Path) {
  StringRef InCMakeFiles = Path.split("CMakeFiles/").second;
  return (!InCMakeFiles.empty() && !InCMakeFiles.contains(".dir/")) ||
         InCMakeFiles.contains("/cmTC_") || Path.contains("meson-private/") ||
         sys::path::stem(Path) == "conftest";
}

} // namespace xpgo
