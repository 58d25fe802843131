//===- Installation.h - Where xpgo's parts are ----------------------------===//

#ifndef XPGO_UTILS_INSTALLATION_H
#define XPGO_UTILS_INSTALLATION_H

#include "Compiler.h"

namespace xpgo {

/// Found from the running program, so that the prefix can be moved.
struct Installation {
  explicit Installation(const char *Argv0);

  /// The build of xpgo whose plugin \p Clang can load: this one, one beside it,
  /// or one on PATH. Otherwise the error names the command that makes one.
  llvm::Expected<Installation> buildFor(const Compiler &Clang) const;

  std::string command() const { return Prefix + "/bin/xpgo"; }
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
  bool IsNamedWithVersion = false; ///< It was run by a name such as xpgo-22.

private:
  Installation() = default;
  static Installation holding(llvm::StringRef Program);
  std::vector<Installation> buildsFor(unsigned Major) const;
  std::string commandToBuildFor(const Compiler &Clang) const;
};

} // namespace xpgo

#endif
