//===- BranchHabits.h - How branches that look like this one went ---------===//
//
// A block that is new to a function is seldom new to its file: it was inlined,
// moved or copied from another function, whose profile says how it branches.
//
//===----------------------------------------------------------------------===//

#ifndef XPGO_PROFILE_BRANCHHABITS_H
#define XPGO_PROFILE_BRANCHHABITS_H

#include "Profile/CountSolver.h"
#include "Profile/Fingerprint.h"
#include <unordered_map>

namespace xpgo {

class BranchHabits {
public:
  void learn(const Fingerprint &Print, const FlowCounts &Counts);

  /// Shares each familiar branch's expected frequency as its look-alikes did.
  void advise(const Fingerprint &Print,
              llvm::MutableArrayRef<double> Expected) const;

private:
  std::unordered_map<uint64_t, llvm::SmallVector<double, 2>> Taken;
};

} // namespace xpgo

#endif
