//===- Progress.h - How far a cycle has come, for --resume ----------------===//

#ifndef XPGO_UTILS_PROGRESS_H
#define XPGO_UTILS_PROGRESS_H

#include "Builder.h"
#include <map>

namespace xpgo {

struct Progress {
  /// Fails if no run in \p Work has left any.
  static llvm::Expected<Progress> load(const Workspace &Work);
  /// Of this folder's runs with \p Target as --target, or of all if it is
  /// empty.
  static std::optional<Progress> latest(llvm::StringRef Target);
  llvm::Error save(const Workspace &Work) const;
  static llvm::Error discard(const Workspace &Work);

  /// The values of the command's options, by name. Empty if not given.
  using Values = std::map<std::string, std::vector<std::string>>;
  Values Settings;
  int StepsDone = 0;
  bool WholeProgram = true; ///< Until a build cannot take it.
  std::vector<double> PlainSeconds;
  /// Compiled with counters, by the build or the training.
  std::vector<std::string> TrainedSources;
  std::vector<Builder::Product> Products;
};

} // namespace xpgo

#endif
