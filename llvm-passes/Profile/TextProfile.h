//===- TextProfile.h - Read llvm-profdata's text format -------------------===//

#ifndef XPGO_PROFILE_TEXTPROFILE_H
#define XPGO_PROFILE_TEXTPROFILE_H

#include "llvm/ProfileData/InstrProf.h"

namespace xpgo {

struct ParsedProfile {
  llvm::InstrProfKind Kind = llvm::InstrProfKind::Unknown;
  std::vector<llvm::NamedInstrProfRecord> Records;
};

/// The names point into \p Text. Unlike LLVM's reader, this one names the line
/// of an error, and does not allocate by the sizes that the file claims.
llvm::Expected<ParsedProfile> parseTextProfile(llvm::StringRef Text);

} // namespace xpgo

#endif
