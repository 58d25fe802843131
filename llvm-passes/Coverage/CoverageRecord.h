//===- CoverageRecord.h - One function's coverage mapping, to edit --------===//

#ifndef XPGO_COVERAGE_COVERAGERECORD_H
#define XPGO_COVERAGE_COVERAGERECORD_H

#include "llvm/IR/Module.h"
#include "llvm/ProfileData/Coverage/CoverageMapping.h"

namespace xpgo {

/// The contents of a `__covrec_` variable, which tell llvm-cov how to compute
/// each source region's count from the counters.
class CoverageRecord {
public:
  /// Returns nothing if the function with this profile name has no mapping.
  static std::optional<CoverageRecord> read(llvm::Module &M,
                                            llvm::StringRef Name);
  /// Stores the mapping in the variable that was read.
  void write(uint64_t FunctionHash);

  std::vector<llvm::coverage::CounterExpression> Expressions;
  std::vector<llvm::coverage::CounterMappingRegion> Regions;

private:
  llvm::GlobalVariable *Variable = nullptr;
  std::vector<unsigned> Files; ///< Indices into the module's file names.
};

} // namespace xpgo

#endif
