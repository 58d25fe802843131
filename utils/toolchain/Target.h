//===- Target.h - What is being built for, and what that needs ------------===//

#ifndef XPGO_UTILS_TARGET_H
#define XPGO_UTILS_TARGET_H

#include "Process.h"
#include "llvm/Support/Error.h"
#include "llvm/TargetParser/Triple.h"

namespace xpgo {

/// GNU stands for GNU ld and for any linker that is not known by name.
enum class LinkerKind : uint8_t { GNU, Gold, LLD, Mold };

struct Target {
  llvm::Triple Triple;
  /// Clang's flags that choose the target, its ABI and its sysroot.
  std::vector<std::string> Flags;
  /// Those that choose the linker.
  std::vector<std::string> LinkerFlags;
  std::string Sysroot; ///< Empty unless the user named one.

  /// Its flags choose a kind of code that cannot be position-independent.
  bool RefusesPIC = false;

  bool isHost() const;
  /// Its triple says "none" or "elf", and so is no misspelling of a Linux one.
  bool isBareMetal() const;

  /// Fails unless there can be a runtime for it.
  llvm::Error checkTrainable() const;

  /// One error for each of the C library and the linker that Clang cannot find,
  /// with the command that installs it.
  llvm::Error checkSysroot() const;
  llvm::Error checkLinker() const;
  /// Fails, and names the linkers that do, if \p Linker lacks this target.
  llvm::Error checkServedBy(LinkerKind Linker, bool WithCounters) const;

  /// What to put before a program to run it here: nothing, or qemu.
  llvm::Expected<Command> emulator() const;
};

} // namespace xpgo

#endif
