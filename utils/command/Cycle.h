//===- Cycle.h - Build, train, and build again with the profile -----------===//

#ifndef XPGO_UTILS_CYCLE_H
#define XPGO_UTILS_CYCLE_H

#include "Report.h"
#include "Workspace.h"

namespace xpgo {

struct CycleOptions {
  std::string Build;        ///< --build
  std::string Train;        ///< --train
  std::string Output;       ///< --output
  unsigned Rounds = 1;      ///< --rounds
  bool Compare = false;     ///< --compare
  bool WholeProgram = true; ///< Unless --no-whole-program
  bool ShowsProgress = true;
  std::string TrainingNote{}; ///< Printed if the training goes wrong.
};

/// Elapsed seconds of each run of the training command, fastest first.
using Timing = std::array<double, 3>;

struct CycleResult {
  Report Account;
  Timing Plain{}; ///< Both only with --compare.
  Timing Optimized{};
  bool IsWholeProgram = false;
};

/// Writes the output last, so a failure leaves an earlier profile as it was.
llvm::Expected<CycleResult> runCycle(const Workspace &Work,
                                     const CycleOptions &Options);

/// `$RUN` for \p For: \p Given if there is one. Checks first that the target
/// can be trained, and lists all that is missing.
llvm::Expected<std::string> runnerFor(const Target &For,
                                      const std::optional<std::string> &Given);

} // namespace xpgo

#endif
