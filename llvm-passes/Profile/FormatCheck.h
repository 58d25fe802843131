//===- FormatCheck.h - What the binary formats' checks share --------------===//
//
// LLVM's readers trust the sizes and offsets in a file, and crash on some cut
// or corrupt ones. So xpgo reads raw files itself, and IndexedCheck walks an
// indexed one before they see it.
//
//===----------------------------------------------------------------------===//

#ifndef XPGO_PROFILE_FORMATCHECK_H
#define XPGO_PROFILE_FORMATCHECK_H

#include "Profile/ByteReader.h"
#include "llvm/ProfileData/InstrProf.h"

namespace xpgo {

enum class ProfileFormat : uint8_t { Indexed, Raw, Other };
ProfileFormat formatOf(llvm::StringRef Bytes);

llvm::Error cutShort();
llvm::Error corrupt(const llvm::Twine &Part);

/// \p Word is a header's version and flags.
llvm::Error checkVersion(uint64_t Word, uint64_t Oldest, uint64_t Newest);

/// Between a header's flags and the kinds of profile that xpgo writes.
llvm::InstrProfKind kindOf(uint64_t Flags);
uint64_t flagsOf(llvm::InstrProfKind Kind);

bool buildIdsAreSound(ByteReader Ids);
bool namesAreSound(ByteReader Names);
/// Returns false if the list is not sound.
bool forEachName(llvm::StringRef Names,
                 llvm::function_ref<void(llvm::StringRef)> Visit);

using SiteCounts = std::array<uint32_t, llvm::IPVK_Last + 1>;
/// Is given a kind of value and a site's (value, count) pairs.
using SiteVisitor = llvm::function_ref<void(uint32_t, llvm::StringRef)>;

/// Steps over one record's value data. Returns how many sites it has, if it is
/// sound. Only zeros may follow the last site.
std::optional<SiteCounts> skipValueData(ByteReader &In,
                                        SiteVisitor Visit = nullptr);

} // namespace xpgo

#endif
