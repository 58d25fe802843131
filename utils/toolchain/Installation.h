//===- Installation.h - Where xpgo's parts and Clang are ------------------===//

#ifndef XPGO_UTILS_INSTALLATION_H
#define XPGO_UTILS_INSTALLATION_H

#include "llvm/Support/Error.h"
#include <string>

namespace xpgo {

/// Found from the running program, so that the prefix can be moved.
struct Installation {
  explicit Installation(const char *Argv0);

  /// Fails if Clang is not installed.
  static llvm::Expected<std::string> clang(bool ForCXX = false);

  std::string driver(bool ForCXX = false) const {
    return Prefix + (ForCXX ? "/bin/xpgo-clang++" : "/bin/xpgo-clang");
  }
  std::string plugin() const { return Prefix + "/lib/xpgo.so"; }
  std::string passes() const { return Prefix + "/lib/xpgo-passes.so"; }
  std::string linkerPlugin() const { return Prefix + "/lib/xpgo-linker.so"; }
  std::string runtimeSources() const { return Prefix + "/share/xpgo/runtime"; }
  /// A -fprofile-list that allows no function.
  std::string emptyProfileList() const {
    return Prefix + "/share/xpgo/no-functions.list";
  }

  std::string Prefix;
};

} // namespace xpgo

#endif
