//===- CoverageSet.h - The source coverage of many binaries and runs ------===//
//
// llvm-cov takes one profile for all binaries, and knows a function there by
// its name and shape alone. So a `main` that never ran would get the counts of
// another program's, and of a function that two targets compile differently it
// would show only the first. This set pairs each binary with its own counts,
// adds up only functions whose mappings are the same, and writes one mapping
// and one profile in which the others have names of their own.
//
//===----------------------------------------------------------------------===//

#ifndef XPGO_UTILS_COVERAGESET_H
#define XPGO_UTILS_COVERAGESET_H

#include "Profile/IndexedProfile.h"
#include "SourceFilter.h"
#include "llvm/ProfileData/Coverage/CoverageMappingReader.h"
#include <map>
#include <set>

namespace xpgo {

class CoverageSet {
public:
  explicit CoverageSet(SourceFilter &Sources) : Sources(Sources) {}

  /// Adds the functions of a program, library or object, if it has a mapping.
  /// \p Counts is null if it never ran.
  llvm::Error addBinary(llvm::StringRef Path, const IndexedProfile *Counts);
  /// Adds what save() left in \p Folder, here or in another checkout.
  llvm::Error addSaved(llvm::StringRef Folder);
  llvm::Error save(llvm::StringRef Folder) const;

  static std::string mappingIn(llvm::StringRef Folder) {
    return Folder.str() + "/coverage.mapping";
  }
  static std::string countsIn(llvm::StringRef Folder) {
    return Folder.str() + "/coverage.profdata";
  }

  /// The files that hold functions, from the project's folder.
  std::set<std::string> files() const;
  SourceFilter &sources() const { return Sources; }
  bool hasDecisions() const { return HasDecisions; }

private:
  using Place = std::pair<llvm::StringRef, llvm::coverage::LineColPair>;

  struct Version {
    uint64_t Hash = 0;
    std::vector<std::string> Files; ///< The function's own is the first.
    std::vector<llvm::coverage::CounterExpression> Expressions;
    std::vector<llvm::coverage::CounterMappingRegion> Regions;
    std::vector<uint64_t> Counts;
    std::vector<uint8_t> Decisions; ///< MC/DC's bitmap

    /// \p Numbers stand for the files.
    std::string encode(llvm::ArrayRef<unsigned> Numbers) const;
    bool hasSameMapping(const Version &Other) const;
    /// Clang maps an inline function that a file does not use with no counters.
    bool isPlaceholder() const;
    Place start() const;
  };

  std::string fingerprintOf(llvm::StringRef File) const;
  llvm::Error checkSources(llvm::StringRef Folder) const;
  llvm::Error add(llvm::StringRef Path, llvm::StringRef CompilationFolder,
                  const IndexedProfile *Counts);
  void add(const llvm::coverage::CoverageMappingRecord &Record,
           const IndexedProfile *Counts);

  SourceFilter &Sources;
  std::map<std::string, std::vector<Version>> Functions;
  bool HasDecisions = false;
};

} // namespace xpgo

#endif
