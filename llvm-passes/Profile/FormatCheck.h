//===- FormatCheck.h - Check a profile before LLVM's readers see it -------===//
//
// LLVM's readers trust the sizes and offsets in a file, and crash on some cut
// or corrupt ones. What passes these checks is safe to give them.
//
//===----------------------------------------------------------------------===//

#ifndef XPGO_PROFILE_FORMATCHECK_H
#define XPGO_PROFILE_FORMATCHECK_H

#include "llvm/ProfileData/InstrProf.h"

namespace xpgo {

enum class ProfileFormat : uint8_t { Indexed, Raw, Other };
ProfileFormat formatOf(llvm::StringRef Bytes);

/// The size of the raw profile at the start of \p Bytes.
llvm::Expected<uint64_t> checkRawProfile(llvm::StringRef Bytes);

llvm::Error checkIndexedProfile(llvm::StringRef Bytes);

/// Refuses counts that no real run could reach.
llvm::Error checkCounts(const llvm::NamedInstrProfRecord &Record);

} // namespace xpgo

#endif
