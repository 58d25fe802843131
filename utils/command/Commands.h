//===- Commands.h - The subcommands of xpgo -------------------------------===//

#ifndef XPGO_UTILS_COMMANDS_H
#define XPGO_UTILS_COMMANDS_H

#include "Installation.h"
#include "Invocation.h"
#include "llvm/Support/CommandLine.h"

namespace xpgo {

/// One subcommand's arguments. Its options are local `cl::opt`s in `Category`.
struct CommandLine {
  /// Exits after --help, --version or a mistake.
  void parse(llvm::StringRef Overview);

  Installation Install;
  std::vector<const char *> Arguments; ///< The first is `xpgo NAME`.
  llvm::cl::OptionCategory Category{"Options"};
};

/// The options that say what to build with, and for. They also read CC and CXX.
struct TargetOptions {
  explicit TargetOptions(CommandLine &Line);
  /// If another build of xpgo serves the compiler, these run the whole command
  /// again in that build, and do not return.
  llvm::Expected<Target> target() const;
  /// With Clang's \p Flags in place of --target and --sysroot.
  llvm::Expected<Invocation> invocation(const Command &Flags) const;

  llvm::cl::opt<std::string> Triple;
  llvm::cl::opt<std::string> Sysroot;
  llvm::cl::opt<std::string> Clang;
  const CommandLine &Line;
};

struct RunnerOption {
  explicit RunnerOption(CommandLine &Line);
  std::optional<std::string> given() const;

  llvm::cl::opt<std::string> Command;
};

/// Fails unless \p Option can write \p What to the file \p Path.
llvm::Error checkWritable(llvm::StringRef Path, llvm::StringRef What,
                          llvm::StringRef Option);

llvm::Error runCollect(CommandLine &Line);
llvm::Error runCoverage(CommandLine &Line);
llvm::Error runDiff(CommandLine &Line);
llvm::Error runDoctor(CommandLine &Line);
llvm::Error runMerge(CommandLine &Line);
llvm::Error runOptimize(CommandLine &Line);
llvm::Error runReport(CommandLine &Line);
llvm::Error runRuntime(CommandLine &Line);

} // namespace xpgo

#endif
