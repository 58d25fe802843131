//===- CallMatcher.h - Know a function by the line that calls it ----------===//

#ifndef XPGO_SAMPLES_CALLMATCHER_H
#define XPGO_SAMPLES_CALLMATCHER_H

#include "Samples/SampleNames.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ProfileData/SampleProf.h"

namespace xpgo {

struct CallMatches {
  /// The hash under which the profile has each function.
  llvm::MapVector<llvm::Function *, uint64_t> Found;
  /// Functions that seem to have samples, which may not be their own.
  llvm::SetVector<llvm::Function *> Doubtful;
  /// Whether records other than those of the module's names could tell more.
  bool WantsAllRecords = false;
};

/// Looks for the functions of \p M that are \p Wanted.
CallMatches matchByCalls(llvm::Module &M,
                         llvm::ArrayRef<llvm::Function *> Wanted,
                         const SampleNames &Names,
                         const llvm::sampleprof::SampleProfileMap &Records);

} // namespace xpgo

#endif
