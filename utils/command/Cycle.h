//===- Cycle.h - Build, train, and build again with the profile -----------===//

#ifndef XPGO_UTILS_CYCLE_H
#define XPGO_UTILS_CYCLE_H

#include "Exclusions.h"
#include "Progress.h"
#include "Report.h"
#include "Server.h"

namespace xpgo {

struct CycleOptions {
  std::string Build;        ///< --build
  std::string Train;        ///< --train
  std::string Output;       ///< --output. If empty, none is written.
  unsigned Rounds = 1;      ///< --rounds
  bool Compare = false;     ///< --compare
  bool WholeProgram = true; ///< Unless --no-whole-program
  bool ShowsProgress = true;
  std::string TrainingNote{}; ///< Printed if the training goes wrong.
  ServerOptions Server{};
  Exclusions Without{};
  std::string GivenProfile{}; ///< --profile, which stands for all the rounds
  Command LastFlags{};        ///< What the last build gets besides the profile.
};

/// Elapsed seconds of each run of the training command, fastest first.
using Timing = std::vector<double>;

struct CycleResult {
  Report Account;
  Timing Plain; ///< Both only with --compare.
  Timing Optimized;
  bool IsWholeProgram = false;
};

/// Writes the output last, so a failure leaves an earlier profile as it was.
/// Leaves out the steps that \p Start has done.
llvm::Expected<CycleResult>
runCycle(Workspace &Work, const CycleOptions &Options, Progress Start = {});

/// Only the first step, for a training that xpgo does not run.
llvm::Error buildForTraining(const Workspace &Work,
                             const CycleOptions &Options);

/// `$RUN` for \p For: \p Given if there is one. Checks first that the target
/// can be trained, and lists all that is missing.
llvm::Expected<std::string> runnerFor(const Target &For,
                                      const std::optional<std::string> &Given);

} // namespace xpgo

#endif
