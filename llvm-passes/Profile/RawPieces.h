//===- RawPieces.h - Find the raw profiles in a file ----------------------===//
//
// A raw file holds profiles, or pieces, end to end. docs/profile-format.md
// describes them.
//
//===----------------------------------------------------------------------===//

#ifndef XPGO_PROFILE_RAWPIECES_H
#define XPGO_PROFILE_RAWPIECES_H

#include "Profile/Damage.h"
#include "Profile/SparseFile.h"
#include "runtime/Format.h"
#include "llvm/ProfileData/InstrProf.h"

namespace xpgo {

constexpr uint64_t OldestRawVersion = 10, NewestRawVersion = 11;
static_assert(llvm::RawInstrProf::Version <= NewestRawVersion);

/// The fields have LLVM's names.
struct RawHeader {
  /// Version 11 adds "uniform" counters, which only GPUs have: three fields
  /// here, and a pointer in each record.
  bool hasUniformCounters() const { return GET_VERSION(Version) >= 11; }
  uint64_t storedSize() const {
    return sizeof(*this) - (hasUniformCounters() ? 0 : 3 * sizeof(uint64_t));
  }

  uint64_t Magic, Version, BinaryIdsSize, NumData;
  uint64_t PaddingBytesBeforeCounters, NumCounters, PaddingBytesAfterCounters;
  uint64_t NumBitmapBytes, PaddingBytesAfterBitmapBytes;
  uint64_t NumUniformCounters, PaddingBytesAfterUniformCounters,
      UniformCountersDelta;
  uint64_t NamesSize, CountersDelta, BitmapDelta, NamesDelta;
  uint64_t NumVTables, VNamesSize, ValueKindLast;
};

/// Where each part of a raw profile starts, in bytes from its header.
struct RawSections {
  uint64_t Records, Counters, Bitmaps, Names, VTables, VTableNames, Values;
};

struct RawPiece {
  uint64_t Offset = 0;
  uint64_t Size = 0; ///< Of what the file has of it.
  /// From its start to the end of its last byte that is not zero.
  uint64_t DataSize = 0;
  bool IsCut = false;

  llvm::endianness Order = llvm::endianness::little;
  uint32_t PointerSize = 0;
  RawHeader Header = {};
  RawSections Sections = {};
  format::Tag Tag = {};      ///< Zeros in stock Clang's profiles.
  uint64_t BaselineSize = 0; ///< Of what the file has of it, if there is one.

  bool isXpgos() const { return Tag.Magic != 0; }
  /// A covered shard has only counts. Its records are a whole shard's.
  bool isCovered() const { return !Header.NumData; }
  uint64_t counterSize() const {
    return Header.Version & VARIANT_MASK_BYTE_COVERAGE ? 1 : 8;
  }
  uint64_t recordSize() const {
    uint64_t NumPointers = 4 + Header.hasUniformCounters();
    return llvm::alignTo(32 + NumPointers * PointerSize, 8);
  }
  uint64_t vtableSize() const {
    using llvm::RawInstrProf::VTableProfileData;
    return PointerSize == 8 ? sizeof(VTableProfileData<uint64_t>)
                            : sizeof(VTableProfileData<uint32_t>);
  }
};

struct RawFile {
  /// Those with records or counts to add. Baselines, muted shards and
  /// placeholders are not among them.
  std::vector<RawPiece> Pieces;
  Damage Found;
};

/// A program may be adding pieces meanwhile. That is not taken for damage.
RawFile findRawPieces(SparseFile &File);

} // namespace xpgo

#endif
