//===- NameGuesses.h - Recover names from an MD5 profile ------------------===//

#ifndef XPGO_SAMPLES_NAMEGUESSES_H
#define XPGO_SAMPLES_NAMEGUESSES_H

#include "Profile/RemappingFile.h"
#include "Samples/SampleNames.h"

namespace xpgo {

struct Guesses {
  std::vector<std::string> Names; ///< Each has its hash in the profile.
  /// Functions of which the remapping allows more names than were tried.
  std::vector<llvm::StringRef> CutShort;
};

/// The names that \p Functions may have had. \p Remapping may be null.
Guesses guessNames(llvm::ArrayRef<llvm::sampleprof::FunctionId> Hashes,
                   llvm::ArrayRef<SampledFunction> Functions,
                   RemappingFile *Remapping);

/// Whether guessNames finds every name that \p Rule leads to.
bool isGuessable(const RemappingFile::Rule &Rule);

} // namespace xpgo

#endif
