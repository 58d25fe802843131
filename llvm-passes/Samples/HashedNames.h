//===- HashedNames.h - Make an MD5 profile's names meet a module's --------===//

#ifndef XPGO_SAMPLES_HASHEDNAMES_H
#define XPGO_SAMPLES_HASHEDNAMES_H

#include "Options.h"
#include "Profile/RemappingFile.h"
#include "Samples/SampleFile.h"

namespace xpgo {

/// Matches by guessed names and then by calls, and reports what is left.
/// \p Remapping may be null.
llvm::Expected<SampleNames> matchHashedNames(llvm::Module &M,
                                             SampleFile &Profile,
                                             RemappingFile *Remapping,
                                             const Options &Config);

} // namespace xpgo

#endif
