//===- Commands.h - The subcommands of xpgo -------------------------------===//

#ifndef XPGO_UTILS_COMMANDS_H
#define XPGO_UTILS_COMMANDS_H

#include "Installation.h"
#include "Target.h"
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

/// The options that say what to build for.
struct TargetOptions {
  explicit TargetOptions(CommandLine &Line);
  llvm::Expected<Target> target() const;

  llvm::cl::opt<std::string> Triple;
  llvm::cl::opt<std::string> Sysroot;
};

struct RunnerOption {
  explicit RunnerOption(CommandLine &Line);
  std::optional<std::string> given() const;

  llvm::cl::opt<std::string> Command;
};

/// Fails unless \p Option can write \p What to the file \p Path.
llvm::Error checkWritable(llvm::StringRef Path, llvm::StringRef What,
                          llvm::StringRef Option);

llvm::Error runCoverage(CommandLine &Line);
llvm::Error runDoctor(CommandLine &Line);
llvm::Error runMerge(CommandLine &Line);
llvm::Error runOptimize(CommandLine &Line);
llvm::Error runReport(CommandLine &Line);
llvm::Error runRuntime(CommandLine &Line);

} // namespace xpgo

#endif
