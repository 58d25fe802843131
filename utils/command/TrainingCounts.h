//===- TrainingCounts.h - The raw profiles of one training ----------------===//
//
// Each training starts with an empty folder. One that failed, was interrupted
// or ran by hand may have taken days, so its counts are saved first.
//
//===----------------------------------------------------------------------===//

#ifndef XPGO_UTILS_TRAININGCOUNTS_H
#define XPGO_UTILS_TRAININGCOUNTS_H

#include "Workspace.h"

namespace xpgo {

class TrainingCounts {
public:
  explicit TrainingCounts(const Workspace &Work) : Work(Work) {}

  /// Empties the folders. \p EarlierRounds is a profile, or empty.
  llvm::Error begin(llvm::StringRef EarlierRounds = "") const;
  /// The counts since begin() are in a profile, or are not worth keeping.
  llvm::Error markSaved() const;
  /// Unless so marked, puts them in a file of their own, and says where.
  llvm::Error rescue() const;

  /// Leaves a server's clients out. If the server is none of this build's, and
  /// so counted nothing, the clients are what was trained.
  llvm::Error chooseSide() const;
  bool empty() const;

private:
  /// Exists while the counts are unsaved, and names the earlier rounds.
  std::string mark() const { return Work.path("unsaved"); }

  const Workspace &Work;
};

} // namespace xpgo

#endif
