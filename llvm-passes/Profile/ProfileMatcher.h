//===- ProfileMatcher.h - Find the profile of each function of a file -----===//

#ifndef XPGO_PROFILE_PROFILEMATCHER_H
#define XPGO_PROFILE_PROFILEMATCHER_H

#include "Profile/Fingerprint.h"
#include "Profile/FunctionProfile.h"
#include "Profile/NameMatcher.h"

namespace xpgo {

/// A function as it is today. The callbacks are only used if it has changed.
struct Subject {
  llvm::StringRef Name;
  uint64_t Hash = 0;
  const FlowGraph *Graph = nullptr;
  std::function<Fingerprint()> TakeFingerprint;
  std::function<std::vector<double>()> ExpectFlow; ///< See estimateFlow.
};

enum class Fit : uint8_t {
  Exact,   ///< The same name and control flow.
  Matched, ///< One of them has changed.
  Lost,    ///< The profile has the function, but it no longer fits.
  Unknown, ///< The profile does not have it.
};

struct Match {
  Fit Outcome = Fit::Unknown;
  llvm::StringRef ProfileName;
  uint64_t Weight = 0; ///< Of the record in the profile.
  FunctionProfile Profile;

  bool hasProfile() const {
    return Outcome == Fit::Exact || Outcome == Fit::Matched;
  }
};

struct FileMatch {
  std::vector<Match> Functions; ///< One for each Subject.
  std::vector<Match> Departed;  ///< Local functions that it no longer has.
  bool HasFingerprints = false;
  std::string FingerprintProblem;
};

/// The call targets in the profiles are renamed like the functions.
FileMatch matchProfile(const IndexedProfile &Profile, llvm::StringRef Path,
                       llvm::ArrayRef<Subject> Subjects,
                       llvm::SymbolRemappingReader *Remapping);

} // namespace xpgo

#endif
