//===- Format.h - What instrumented code and the runtime agree on ---------===//
//
// The only header that the passes and the runtime share.
//
// The passes give each function space in up to four zero-filled sections, one
// for each Region. A shard holds a copy of every region, and a thread knows the
// Distances from the sections to its shard. So `counter + distance` is the
// thread's own counter. A distance of zero counts in the section itself, which
// is what happens before the runtime has started.
//
//===----------------------------------------------------------------------===//

#ifndef XPGO_RUNTIME_FORMAT_H
#define XPGO_RUNTIME_FORMAT_H

#include <stdint.h>

namespace xpgo::format {

/// Changes with the meaning of a FunctionRecord.
constexpr uint64_t RecordMagic = 0x7870676f'66756e02;
/// Of records whose places are addresses, as on targets that cannot subtract
/// two.
constexpr uint64_t AbsoluteRecordMagic = 0x7870676f'66756e01;
constexpr uint32_t TargetMagic = 0x78746701;

/// A shard's Caches are in memory; its other regions are in the profile.
enum Region : uint8_t { Counters, Values, Bitmaps, Caches, NumRegions };
constexpr Region ProfileRegions[] = {Counters, Values, Bitmaps};

struct Distances {
  uintptr_t To[NumRegions];
};

/// What a thread keeps in thread-local storage, for code that is not -fPIC.
struct ThreadShard {
  Distances Shard;
  /// The distance to its counters again, for functions that check. Zero sends
  /// them to the runtime: the thread is new, or has been recalled.
  uintptr_t Checked;
};

/// One record of the profile, in the section `xpgo_records`: a function's main
/// record, or its leak record, whose size sites hold leak counters.
struct alignas(8) FunctionRecord {
  uint64_t Magic;
  uint64_t NameHash;
  uint64_t Hash;
  uint64_t FingerprintHash;
  uint32_t FingerprintSize;
  uint32_t NameSize; ///< 0 if another record brings the name.
  uint32_t NumCounters;
  uint32_t NumBitmapBytes;
  uint32_t NumLeakCounters;
  uint16_t NumCallSites;
  uint16_t NumSizeSites;
  uint32_t SharedByThreads;
  uint32_t Unused;
  // Places are relative to the record, so that the loader need not touch it.
  uintptr_t NamePlace;
  uintptr_t LeakKeysPlace;
  uintptr_t Places[NumRegions]; ///< 0 for a region that it does not use.

  bool isCompiledByXpgo() const {
    return Magic == RecordMagic || Magic == AbsoluteRecordMagic;
  }
  uintptr_t locate(uintptr_t Place) const {
    return Place +
           (Magic == RecordMagic ? reinterpret_cast<uintptr_t>(this) : 0);
  }
  /// The fingerprint follows it.
  const char *name() const {
    return reinterpret_cast<const char *>(locate(NamePlace));
  }
  /// Ascending, one for each leak counter.
  const uint32_t *leakKeys() const {
    return reinterpret_cast<const uint32_t *>(locate(LeakKeysPlace));
  }
  bool uses(Region Part) const { return Places[Part] != 0; }
  uintptr_t start(Region Part) const { return locate(Places[Part]); }
};

/// A function that an indirect call may reach, in the section `xpgo_targets`.
struct TargetRecord {
  uintptr_t Magic;
  uintptr_t Address;
  const FunctionRecord *Function;
};

//===----------------------------------------------------------------------===//
// Finding a shard from position-independent code, which avoids thread-local
// storage: a table of slots, indexed by a hash of the thread pointer. One more
// slot is tried first, and saves the thread that holds it the hashing.
//===----------------------------------------------------------------------===//

struct ThreadSlot {
  Distances Shard;
  uintptr_t ThreadPointer;
};

constexpr uint32_t ThreadSlotBits = 10;
constexpr uint32_t FirstThreadSlot = 1 << ThreadSlotBits;
constexpr uint32_t HashMultiplier = 0x9e3779b1;

constexpr uint32_t hashAddress(uint64_t Address, uint32_t Bits,
                               uint32_t Multiplier = HashMultiplier) {
  return (static_cast<uint32_t>(Address) * Multiplier) >> (32 - Bits);
}

//===----------------------------------------------------------------------===//
// The Values region is the raw profile's value data: (value, count) pairs.
//===----------------------------------------------------------------------===//

struct Pair {
  uint64_t Value;
  uint64_t Count;
};

/// An indirect-call site.
struct CallSite {
  static constexpr uint32_t NumTargets = 8;
  Pair Targets[NumTargets]; ///< A target's value is its id.
  /// The other calls, under values that are no id, which readers turn into 0.
  /// Stock Clang promotes no target that is lighter than such a pair, so they
  /// are spread over two.
  Pair Others[2];
};

/// The value of one of a site's Others: zero, or a mark, a shift and the high
/// bits of what four of its slots weigh beyond their counts.
struct PackedWeights {
  static constexpr unsigned Count = 4, Bits = 14;
  static constexpr uint64_t Mark = uint64_t{1} << 62;

  static constexpr uint64_t pack(const uint64_t *Weights) {
    uint64_t All = Weights[0] | Weights[1] | Weights[2] | Weights[3];
    uint64_t Shift = All >> Bits ? 64 - Bits - __builtin_clzll(All) : 0;
    uint64_t Packed = Shift;
    for (unsigned Index = Count; Index--;)
      Packed = Packed << Bits | Weights[Index] >> Shift;
    return Mark | Packed;
  }
  static constexpr uint64_t unpack(uint64_t Packed, unsigned Index) {
    return (Packed >> Index * Bits) % (1 << Bits)
           << (Packed >> Count * Bits) % 64;
  }
};

/// Where the calls of one site's recent targets are counted, by hashAddress.
struct alignas(8) CallCache {
  static constexpr uint32_t IndexBits = 3;
  static constexpr uint32_t NumEntries = 1 << IndexBits;
  uint32_t Multiplier;    ///< Of the hash. It changes while targets collide.
  uint32_t NumCollisions; ///< Since it last changed.
  uint8_t CountOffsets[NumEntries]; ///< In bytes, from Site.
  uintptr_t Targets[NumEntries];
  CallSite *Site;
};

/// A memory-operation site: a histogram over LLVM's size ranges.
struct SizeSite {
  static constexpr uint32_t NumRanges = 22;
  static constexpr uint32_t LastRange = 513;
  static constexpr uint16_t RangeStart[NumRanges] = {
      0,  1,  2,  3,  4,  5,   6,   7,   8,   9,   16,
      17, 32, 33, 64, 65, 128, 129, 256, 257, 512, LastRange};
  Pair Ranges[NumRanges];

  static constexpr uint32_t rangeOf(uint64_t Size) {
    uint32_t Range = NumRanges - 1;
    while (RangeStart[Range] > Size)
      --Range;
    return Range;
  }
};

/// A leak counter's key is its value; this many keys share a site.
constexpr uint32_t LeakKeysPerSite = 255;

/// The hash of the record that holds a function's leak counters. It keeps the
/// top four bits, which say what kind of profile the function belongs to.
constexpr uint64_t leakRecordHash(uint64_t Hash) {
  return Hash ^ 0x0c65616b'73763031;
}

/// A fingerprint is cut into records of this many bitmap bytes, the most that
/// llvm-profdata reads back from text. The low bits of their hashes count them.
constexpr uint32_t FingerprintPartSize = 255;
constexpr uint32_t FingerprintPartBits = 20;

/// Set in the id of a function of another binary.
constexpr uint32_t ForeignIdBit = uint32_t{1} << 30;
/// Stands in a call site's slot while its target is being replaced.
constexpr uint32_t EvictedId = UINT32_MAX;

/// The tag that ends at the counters of each of xpgo's raw profiles.
constexpr uint64_t TagMagic = 0x7870676f'74616701;
constexpr uint32_t TagSize = 48;
/// The one function of a profile that covers another while it is written.
constexpr char PlaceholderName[] = "__xpgo_unfinished";

/// The hash of a record that is only there to name a call's target.
constexpr uint64_t ForeignRecordHash = 0x0e616d65'6f6e6c79;

/// Offsets in one record's part of the Values region.
struct ValueLayout {
  static constexpr uint32_t DataHeaderSize = 8;
  static constexpr uint32_t kindHeaderSize(uint32_t NumSites) {
    return NumSites ? (8 + NumSites + 7) / 8 * 8 : 0;
  }

  constexpr ValueLayout(uint32_t NumCallSites, uint32_t NumSizeSites,
                        uint32_t NumLeakCounters)
      : CallSites(DataHeaderSize + kindHeaderSize(NumCallSites)),
        SizeSites(CallSites + NumCallSites * sizeof(CallSite) +
                  kindHeaderSize(NumSizeSites)) {
    if (NumLeakCounters)
      Size = SizeSites + NumLeakCounters * sizeof(Pair);
    else if (NumCallSites || NumSizeSites)
      Size = SizeSites + NumSizeSites * sizeof(SizeSite);
  }

  uint32_t CallSites;
  uint32_t SizeSites;
  uint32_t Size = 0;
};

} // namespace xpgo::format

#endif
