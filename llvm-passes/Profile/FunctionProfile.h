//===- FunctionProfile.h - One function's records, made sense of ----------===//

#ifndef XPGO_PROFILE_FUNCTIONPROFILE_H
#define XPGO_PROFILE_FUNCTIONPROFILE_H

#include "Profile/CountSolver.h"
#include "llvm/ProfileData/InstrProf.h"
#include <optional>

namespace xpgo {

struct ValueSite {
  uint64_t Total = 0;
  /// Heaviest first. Calls of unnamed functions are only in the total.
  llvm::SmallVector<InstrProfValueData, 2> Values;

  void sortValues();
};

struct FunctionProfile {
  FlowCounts Counts;
  std::vector<ValueSite> CallSites;
  std::vector<ValueSite> SizeSites;
};

const llvm::NamedInstrProfRecord *
findRecord(llvm::ArrayRef<llvm::NamedInstrProfRecord> Records, uint64_t Hash);

/// The sum of its counters.
uint64_t weightOf(const llvm::InstrProfRecord &Record);

/// Solves the record with \p Hash, among \p Records of one name, on \p Graph.
/// Counts that do not add up are repaired.
/// Fails if there is none, or if it has other counters or leak keys than the
/// graph.
std::optional<FunctionProfile>
solveProfile(llvm::ArrayRef<llvm::NamedInstrProfRecord> Records, uint64_t Hash,
             const FlowGraph &Graph);

} // namespace xpgo

#endif
