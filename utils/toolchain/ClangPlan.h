//===- ClangPlan.h - Ask Clang what it would do ---------------------------===//
//
// A command line does not show all that Clang acts on. There are configuration
// files, the program's own name, -Xarch_host, a vendor's defaults and wrapper
// scripts. So xpgo asks, with `-###`. That takes as long as a small compile, so
// each answer is kept until Clang or its configuration files change.
//
//===----------------------------------------------------------------------===//

#ifndef XPGO_UTILS_CLANGPLAN_H
#define XPGO_UTILS_CLANGPLAN_H

#include "Process.h"

namespace xpgo {

/// Part of each question. A script that stands for Clang may run xpgo's driver,
/// which must then end at once, and not ask again.
inline constexpr llvm::StringLiteral QuestionMark = "-DXPGO_ASKS_CLANG";

struct ClangPlan {
  /// Each \p Question is a program and its options, with no input.
  static ClangPlan forCompiling(Command Question, bool ForCL = false);
  static ClangPlan forLinking(Command Question);

  /// Whether Clang may act on options that it is not given. It is for the
  /// answer to a plain -c.
  bool addsOptions() const;

  unsigned Major = 0; ///< 0 if the program is not Clang.
  std::string Triple;
  std::string Program; ///< The one that compiles, behind any link or script.
  /// All that the compile acts on. Nothing if Clang would not get that far.
  std::optional<Command> Options;
  Command Link; ///< The linker and its arguments.
  std::vector<std::string> ConfigFolders;
  std::vector<std::string> ConfigFiles; ///< Those that this command reads.
  bool HasConfigFiles = false;          ///< For this command or any other.
};

} // namespace xpgo

#endif
