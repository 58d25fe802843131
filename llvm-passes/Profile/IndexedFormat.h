//===- IndexedFormat.h - The parts of a .profdata, in every version -------===//
//
// LLVM's reader refuses a file from a later LLVM, so xpgo has its own.
//
//===----------------------------------------------------------------------===//

#ifndef XPGO_PROFILE_INDEXEDFORMAT_H
#define XPGO_PROFILE_INDEXEDFORMAT_H

#include "Profile/ByteReader.h"
#include "llvm/IR/ProfileSummary.h"
#include "llvm/ProfileData/InstrProf.h"

namespace xpgo {

/// The version of the format that brought each of these.
namespace since {
constexpr uint64_t Summary = 4;
constexpr uint64_t TodaysFrontEndHashes = 6;
constexpr uint64_t MemoryProfile = 8;
constexpr uint64_t BuildIds = 9;
constexpr uint64_t Traces = 10;
constexpr uint64_t Bitmaps = 11;
constexpr uint64_t VTableNames = 12;
/// With them came a second bitmap, which only GPUs have.
constexpr uint64_t PackedBitmaps = 14;
} // namespace since

constexpr uint64_t NewestIndexedVersion = 14;
/// The version that this build writes, and the newest that its Clang reads.
constexpr uint64_t OwnIndexedVersion = llvm::IndexedInstrProf::CurrentVersion;
static_assert(OwnIndexedVersion <= NewestIndexedVersion);

// Each of these steps over what it reads, and the caller asks whether the
// reader has failed.

struct IndexedHeader {
  IndexedHeader() = default;
  explicit IndexedHeader(ByteReader &In);

  uint64_t version() const { return GET_VERSION(Flags); }

  uint64_t Flags = 0;
  uint64_t HashKind = 0;
  // Offsets in the file, or 0.
  uint64_t Table = 0, MemoryProfile = 0, BuildIds = 0, Traces = 0,
           VTableNames = 0;
};

/// Null if it is corrupt.
std::unique_ptr<llvm::ProfileSummary>
readIndexedSummary(ByteReader &In, llvm::ProfileSummary::Kind Kind);

/// One of a name's records, as it is stored.
struct IndexedRecord {
  IndexedRecord(ByteReader &In, uint64_t Version);

  /// Nothing if it is corrupt.
  std::optional<llvm::NamedInstrProfRecord> decode(llvm::StringRef Name) const;
  /// Nothing if one of them is out of range.
  std::optional<std::vector<uint8_t>> bitmapBytes() const;

  uint64_t Hash;
  llvm::StringRef Counters, Bitmap, Values;
  bool IsBitmapPacked;
};

} // namespace xpgo

#endif
