//===- Target.h - What is being built for, and what that needs ------------===//

#ifndef XPGO_UTILS_TARGET_H
#define XPGO_UTILS_TARGET_H

#include "Compiler.h"
#include "llvm/TargetParser/Triple.h"

namespace xpgo {

/// GNU stands for GNU ld and for any linker that is not known by name.
enum class LinkerKind : uint8_t { GNU, Gold, LLD, Mold };

struct Target {
  Compiler Clang;
  llvm::Triple Triple;
  bool IsNamed = false; ///< Its triple is not just Clang's default.
  /// Clang's flags that choose the target, its ABI and its sysroot.
  std::vector<std::string> Flags;
  /// Those that choose the linker, and the compiler's own library.
  std::vector<std::string> LinkerFlags;
  std::string Sysroot; ///< Empty unless the user named one.

  /// Its flags choose a kind of code that cannot be position-independent.
  bool RefusesPIC = false;

  /// What makes xpgo's driver build for it, in C and in C++. Only the xpgo
  /// command sets these.
  std::array<Command, 2> DriverOptions;

  /// Runs its Clang with its flags, and then \p More.
  Command command(const Command &More) const;
  /// The linker and its arguments, for a program.
  Command link() const;

  bool isHost() const;
  /// Its triple says "none" or "elf", and so is no misspelling of a Linux one.
  bool isBareMetal() const;

  /// Fails, in Clang's words, unless Clang compiles with its flags.
  llvm::Error checkFlags() const;
  /// A link ignores a flag such as -march=, even if a compile would refuse it.
  Target withoutRefusedFlags() const;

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
