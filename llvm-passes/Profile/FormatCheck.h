//===- FormatCheck.h - What the binary formats' checks share --------------===//
//
// LLVM's readers trust the sizes and offsets in a file, and crash on some cut
// or corrupt ones. So RawCheck or IndexedCheck walks a file before they see it.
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

bool buildIdsAreSound(ByteReader Ids);
bool namesAreSound(ByteReader Names);

using SiteCounts = std::array<uint32_t, llvm::IPVK_Last + 1>;
/// Is given a kind of value and a site's (value, count) pairs.
using SiteCheck = llvm::function_ref<bool(uint32_t, ByteReader)>;

/// Steps over one record's value data. Returns how many sites it has, if it is
/// sound. Only zeros may follow the last site, unless \p MayCoverBytes.
std::optional<SiteCounts> skipValueData(ByteReader &In,
                                        SiteCheck IsSound = nullptr,
                                        bool MayCoverBytes = false);

} // namespace xpgo

#endif
