//===- TextProfile.h - Read llvm-profdata's text format -------------------===//

#ifndef XPGO_PROFILE_TEXTPROFILE_H
#define XPGO_PROFILE_TEXTPROFILE_H

#include "llvm/ProfileData/InstrProf.h"

namespace xpgo {

struct TextProblem {
  llvm::StringRef Function; ///< Whose record could not be read.
  std::string Reason;
};

struct ParsedProfile {
  llvm::InstrProfKind Kind = llvm::InstrProfKind::Unknown;
  std::vector<llvm::NamedInstrProfRecord> Records;
  std::vector<TextProblem> Problems;
};

/// The names point into \p Text, whose lines end in line feeds. Unlike LLVM's
/// reader, this one names the line of an error, and does not allocate by the
/// sizes that the file claims.
ParsedProfile parseTextProfile(llvm::StringRef Text);

} // namespace xpgo

#endif
