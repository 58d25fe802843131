//===- CountSolver.h - Recover every count from the counters --------------===//

#ifndef XPGO_PROFILE_COUNTSOLVER_H
#define XPGO_PROFILE_COUNTSOLVER_H

#include "Profile/FlowGraph.h"
#include "llvm/ADT/ArrayRef.h"

namespace xpgo {

/// Over two years of a billion events a second. No real count is larger.
constexpr uint64_t MaxCount = uint64_t{1} << 56;

struct SelectCounts {
  uint64_t True = 0;
  uint64_t False = 0;
};

/// The counts of a FlowGraph, indexed like it.
struct FlowCounts {
  std::vector<uint64_t> Edges;
  std::vector<uint64_t> Entered;  ///< How often each block began.
  std::vector<uint64_t> Finished; ///< How often it reached its terminator.
  std::vector<SelectCounts> Selects;
  /// False if some count came out negative, and was raised to zero.
  bool AddsUp = true;
};

/// \p Leaks is indexed by leak key, and empty if the profile has none.
FlowCounts solveCounts(const FlowGraph &Graph,
                       llvm::ArrayRef<uint64_t> Counters,
                       llvm::ArrayRef<uint64_t> Leaks);

} // namespace xpgo

#endif
