//===- RawProfile.h - LLVM's raw profile format ---------------------------===//
//
// A header, binary ids, records, counters, bitmaps and names, and then the
// value data of each record that has sites, in the records' order.
//
// The version is that of the Clang that compiles the runtime. These are the
// runtime's only conditions on it.
//
//===----------------------------------------------------------------------===//

#ifndef XPGO_RUNTIME_COUNTS_RAWPROFILE_H
#define XPGO_RUNTIME_COUNTS_RAWPROFILE_H

#include <stdint.h>

namespace xpgo::runtime::raw {

constexpr uint64_t Magic =
    sizeof(void *) == 8 ? 0xff6c70726f667281 : 0xff6c70726f665281;
/// Version 11 adds "uniform" counters, which only GPUs have.
#define XPGO_HAS_UNIFORM_COUNTERS (__clang_major__ >= 23)
constexpr uint64_t Version = XPGO_HAS_UNIFORM_COUNTERS ? 11 : 10;

/// Of any pointer size and byte order.
constexpr bool isAnyMagic(uint64_t Word) {
  constexpr uint64_t SizeBit = 0x2000;
  return (Word | SizeBit) == (Magic | SizeBit) ||
         (__builtin_bswap64(Word) | SizeBit) == (Magic | SizeBit);
}

enum ValueKind : uint8_t { CallTarget, MemorySize, VTable, NumValueKinds };

/// Also what stock Clang puts in the section `__llvm_prf_data`.
struct alignas(8) Record {
  uint64_t NameHash;
  uint64_t Hash;
  uintptr_t Counters; ///< Relative to the record, like Bitmap.
#if XPGO_HAS_UNIFORM_COUNTERS
  uintptr_t UniformCounters;
#endif
  /// A function of another binary has the size of its name here.
  uintptr_t Bitmap;
  uintptr_t Function; ///< The value that stands for it in a call site.
  /// Of such a name, in the shard. Readers ignore this field.
  uintptr_t NameOffset;
  uint32_t NumCounters;
  uint16_t NumSites[NumValueKinds];
  uint16_t Padding;
  uint32_t NumBitmapBytes;
};
static_assert(sizeof(Record) ==
              32 + 4 * sizeof(void *) + (XPGO_HAS_UNIFORM_COUNTERS ? 8 : 0));

struct Header {
  uint64_t Magic;
  uint64_t Version;
  uint64_t BinaryIdsSize;
  uint64_t NumRecords;
  uint64_t PaddingBeforeCounters;
  uint64_t NumCounters;
  uint64_t PaddingAfterCounters;
  uint64_t NumBitmapBytes;
  uint64_t PaddingAfterBitmaps;
#if XPGO_HAS_UNIFORM_COUNTERS
  uint64_t UniformCounters[3];
#endif
  uint64_t NamesSize;
  uint64_t CountersDelta; ///< Where the counters are, seen from record 0.
  uint64_t BitmapsDelta;
  uint64_t NamesDelta;
  uint64_t NumVTables;
  uint64_t VTableNamesSize;
  uint64_t LastValueKind;

  uint64_t recordsOffset() const { return sizeof(Header) + BinaryIdsSize; }
  uint64_t countersOffset() const {
    return recordsOffset() + NumRecords * sizeof(Record) +
           PaddingBeforeCounters;
  }
  uint64_t namesOffset() const {
    return countersOffset() + NumCounters * 8 + PaddingAfterCounters +
           NumBitmapBytes + PaddingAfterBitmaps;
  }
};

/// Of a profile with nothing in it.
inline Header emptyHeader(uint64_t VersionAndKind) {
  Header Empty = {};
  Empty.Magic = Magic;
  Empty.Version = VersionAndKind;
  Empty.LastValueKind = NumValueKinds - 1;
  return Empty;
}

struct ValueData {
  uint32_t Size;
  uint32_t NumKinds;
};

/// Followed by each site's number of pairs, as a byte, and then by the pairs.
struct ValueKindHeader {
  uint32_t Kind;
  uint32_t NumSites;
};

constexpr char NameSeparator = 1;

/// An entry of names is its size in ULEB128, a zero for "not compressed", and
/// the text of one name, or of several with separators.
constexpr uint64_t nameEntrySize(uint32_t NameSize) {
  uint64_t Size = uint64_t{NameSize} + 2;
  while (NameSize >>= 7)
    ++Size;
  return Size;
}

/// Returns where the text goes.
inline char *writeNameSize(char *Out, uint32_t Size) {
  for (; Size >= 0x80; Size >>= 7)
    *Out++ = static_cast<char>(Size | 0x80);
  *Out++ = static_cast<char>(Size);
  *Out++ = 0;
  return Out;
}

} // namespace xpgo::runtime::raw

#endif
