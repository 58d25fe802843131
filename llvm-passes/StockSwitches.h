//===- StockSwitches.h - The -mllvm switches of the passes that xpgo replaces
//===//

#ifndef XPGO_STOCKSWITCHES_H
#define XPGO_STOCKSWITCHES_H

#include <cstdint>
#include <string>

namespace llvm {
class Module;
} // namespace llvm

namespace xpgo {

/// The switches that xpgo honours. Clang turns some of its flags into these.
struct StockSwitches {
  static StockSwitches given();
  /// Those given, and those that record() left in \p M.
  static StockSwitches of(const llvm::Module &M);

  /// Leaves the ones that place counters for an LTO back end, which is not
  /// given the compiler's switches.
  void record(llvm::Module &M) const;

  bool CountEntry;             ///< -pgo-instrument-entry
  bool CountLoopEntries;       ///< -pgo-instrument-loop-entries
  bool EntryOnly;              ///< -pgo-function-entry-coverage
  bool NoValues;               ///< -disable-vp
  bool NoPromotion;            ///< -disable-icp
  bool NoSpecialization;       ///< -disable-memop-opt
  bool Atomic;                 ///< -instrprof-atomic-counter-update-all
  bool Sampled;                ///< -sampled-instrumentation
  unsigned MinSize;            ///< -pgo-function-size-threshold
  bool ColdOnly;               ///< -pgo-instrument-cold-function-only
  bool UnknownIsCold;          ///< -pgo-treat-unknown-as-cold
  uint64_t MaxColdEntries;     ///< -pgo-cold-instrument-entry-threshold
  std::string ColdOutput;      ///< -instrument-cold-function-only-path
  std::string TestProfile;     ///< -pgo-test-profile-file
  std::string SampleProfile;   ///< -sample-profile-file
  std::string SampleRemapping; ///< -sample-profile-remapping-file
};

/// Reports each other switch that was given: as an error if it asks for another
/// kind of profile, and as a warning if it only tunes a pass that does not run.
void reportUnhonouredSwitches(const llvm::Module &M);

/// Acts as `-mllvm -Name` would, unless the user has given that switch.
void turnOnSwitch(const char *Name);

} // namespace xpgo

#endif
