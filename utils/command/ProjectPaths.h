//===- ProjectPaths.h - Name files as they are seen from a project --------===//

#ifndef XPGO_UTILS_PROJECTPATHS_H
#define XPGO_UTILS_PROJECTPATHS_H

#include "llvm/ADT/StringMap.h"

namespace xpgo {

class ProjectPaths {
public:
  explicit ProjectPaths(llvm::StringRef Folder = ".");

  /// The project's folder, with no link in its path.
  const std::string &root() const { return Root; }
  /// The path from there, or the absolute path of a file outside.
  const std::string &nameOf(llvm::StringRef Path);

private:
  std::string Root;
  llvm::StringMap<std::string> Names;
};

/// Whether the file is one that CMake, Meson or configure builds to try the
/// compiler.
bool isCompilerProbe(llvm::StringRef Path);

} // namespace xpgo

#endif
