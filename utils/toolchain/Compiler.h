//===- Compiler.h - The user's Clang --------------------------------------===//

#ifndef XPGO_UTILS_COMPILER_H
#define XPGO_UTILS_COMPILER_H

#include "ClangPlan.h"
#include "llvm/Support/Error.h"
#include <array>

namespace xpgo {

/// The versions that xpgo can be built for.
inline constexpr unsigned OldestClang = 19;
inline constexpr unsigned NewestClang = 23;

/// The driver's own option, which names the Clang that it runs.
inline constexpr llvm::StringLiteral ClangPathOption = "--xpgo-clang=";

/// What Clang reads from a name such as s390x-linux-gnu-clang++-22.
struct ProgramName {
  explicit ProgramName(llvm::StringRef Path);

  bool ForCXX = false;
  /// It ends in the version of Clang that this build of xpgo is for.
  bool HasOwnVersion = false;
  Command Flags; ///< The target, and a mode such as clang-cl's.
};

/// A value of CC or CXX, such as `ccache clang -m32`.
struct CompilerSetting {
  static CompilerSetting fromEnvironment(bool ForCXX);

  Command Launchers;
  std::string Program; ///< Empty if the variable is not set.
  Command Flags;
};

struct Compiler {
  /// \p Name is a path, or is looked for on PATH. Fails if it is missing.
  static llvm::Expected<Compiler> find(llvm::StringRef Name);
  /// Fails too if it is not Clang.
  static llvm::Expected<Compiler> findClang(llvm::StringRef Name);

  bool isClang() const { return About.Major; }
  /// Whether it is the very Clang that this build of xpgo was made with.
  bool isOriginal() const;
  /// Runs it as a compiler of C, or of C++.
  Command command(bool ForCXX = false) const;
  /// One of LLVM's programs, such as ld.lld, of the same version. Neither it
  /// nor LLVMgold.so need exist.
  std::string tool(llvm::StringRef Name) const;
  std::string goldPlugin() const;

  std::string Path;
  ClangPlan About; ///< For a command with no options.
  bool IsXpgo = false;
};

/// All that decides which Clang is used, in order of rank.
struct CompilerChoice {
  /// From CC and CXX, for the driver called \p Name.
  static CompilerChoice forDriver(const ProgramName &Name);

  /// If the first setting names that Clang, \p Flags gets the setting's flags.
  llvm::Expected<Compiler> find(Command *Flags = nullptr) const;

  std::optional<std::string> Option;
  std::array<CompilerSetting, 2> Settings;
  /// Where to pass over a Clang that this build of xpgo is not for.
  bool OwnVersionInSettings = false, OwnVersionOnPath = false;
};

} // namespace xpgo

#endif
