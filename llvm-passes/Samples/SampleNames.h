//===- SampleNames.h - Make a sample profile's names meet a module's ------===//

#ifndef XPGO_SAMPLES_SAMPLENAMES_H
#define XPGO_SAMPLES_SAMPLENAMES_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ProfileData/FunctionId.h"
#include <string>
#include <vector>

namespace llvm {
class SymbolRemappingReader;
} // namespace llvm

namespace xpgo {

/// A function that a module defines, declares or has inlined.
struct SampledFunction {
  llvm::StringRef Symbol;
  llvm::StringRef LoaderName; ///< What LLVM's loader will look for.
  std::string FileSuffix;     ///< The `.__uniq.N` that its file gives.
  std::string Path;           ///< Its file, as debug information has it.
  llvm::StringRef UniqueStem; ///< Of a C function that has a plain name.
  uint64_t Hash = 0;          ///< Its name in an MD5 profile, if that is known.
  bool IsLocal = false;
  bool IsC = false;
};

struct SampleNames {
  struct Ambiguity {
    std::vector<std::string> InProfile;
    std::vector<std::string> InModule;
  };

  /// By the hash of the name in the profile. Other names stand.
  llvm::DenseMap<uint64_t, std::string> Renamed;
  /// The symbol that each name of the profile turned out to be, by its hash.
  llvm::MapVector<uint64_t, llvm::StringRef> Owners;
  /// By symbol: its name in the profile, where that is another and is known.
  llvm::MapVector<llvm::StringRef, std::string> FormerNames;
  std::vector<Ambiguity> Ambiguities;
};

/// A name comes before its own hash, if \p Names has both. \p Remapping may be
/// null.
SampleNames matchSampleNames(llvm::ArrayRef<llvm::sampleprof::FunctionId> Names,
                             llvm::ArrayRef<SampledFunction> Functions,
                             llvm::SymbolRemappingReader *Remapping);

} // namespace xpgo

#endif
