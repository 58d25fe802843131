//===- Installation.cpp - Where xpgo's parts and Clang are ----------------===//

#include "Installation.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace xpgo {

Installation::Installation(const char *Argv0) {
  std::string Program = sys::fs::getMainExecutable(Argv0, nullptr);
  Prefix = sys::path::parent_path(sys::path::parent_path(Program));
}

Expected<std::string> Installation::clang(bool ForCXX) {
  std::string Path = ForCXX ? XPGO_CLANGXX : XPGO_CLANG;
  if (!sys::fs::can_execute(Path))
    return createStringError("cannot find Clang 22 at '" + Path +
                             "'; install it with 'apt install clang-22'");
  return Path;
}

} // namespace xpgo
