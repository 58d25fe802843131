//===- RawProfile.h - LLVM's raw profile format, version 10 ---------------===//
//
// A header, binary ids, records, counters, bitmaps and names, and then the
// value data of each record that has sites, in the records' order.
//
//===----------------------------------------------------------------------===//

#ifndef XPGO_RUNTIME_RAWPROFILE_H
#define XPGO_RUNTIME_RAWPROFILE_H

#include "System.h"

namespace xpgo::runtime::raw {

constexpr uint64_t Magic =
    sizeof(void *) == 8 ? 0xff6c70726f667281 : 0xff6c70726f665281;
constexpr uint64_t Version = 10;

enum ValueKind : uint8_t { CallTarget, MemorySize, VTable, NumValueKinds };

/// Also what stock Clang puts in the section `__llvm_prf_data`.
struct alignas(8) Record {
  uint64_t NameHash;
  uint64_t Hash;
  uintptr_t Counters; ///< Relative to the record, like Bitmap.
  uintptr_t Bitmap;
  uintptr_t Function; ///< The value that stands for it in a call site.
  uintptr_t Spare;    ///< Readers ignore it.
  uint32_t NumCounters;
  uint16_t NumSites[NumValueKinds];
  uint32_t NumBitmapBytes;
};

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

/// Of a profile with one counter, and as yet no records.
inline Header smallHeader(uint64_t VersionAndKind, uint64_t Padding) {
  Header Small = {};
  Small.Magic = Magic;
  Small.Version = VersionAndKind;
  Small.PaddingBeforeCounters = Padding;
  Small.NumCounters = 1;
  Small.LastValueKind = NumValueKinds - 1;
  return Small;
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

/// A name is its size in ULEB128, a zero for "not compressed", and its text.
constexpr uint64_t nameEntrySize(uint32_t NameSize) {
  uint64_t Size = uint64_t{NameSize} + 2;
  while (NameSize >>= 7)
    ++Size;
  return Size;
}

/// Returns where the text went.
inline char *writeName(char *Out, const char *Name, uint32_t Size) {
  uint32_t Left = Size;
  for (; Left >= 0x80; Left >>= 7)
    *Out++ = static_cast<char>(Left | 0x80);
  *Out++ = static_cast<char>(Left);
  *Out++ = 0;
  __builtin_memcpy(Out, Name, Size);
  return Out;
}

} // namespace xpgo::runtime::raw

#endif
