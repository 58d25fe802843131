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
constexpr uint32_t RecordMagic = 0x78666e03;
constexpr uint32_t TargetMagic = 0x78746702;

/// A shard's Caches are in memory; its other regions are in the profile.
enum Region : uint8_t { Counters, Values, Bitmaps, Caches, NumRegions };
constexpr Region ProfileRegions[] = {Counters, Values, Bitmaps};

/// Code that is not -fPIC keeps its thread's in thread-local storage, and asks
/// the runtime while the distance to the counters is zero.
struct Distances {
  uintptr_t To[NumRegions];
};

/// One record of the profile, in the section `xpgo_records`: a function's main
/// record, or its leak record, whose size sites hold leak counters.
struct alignas(8) FunctionRecord {
  enum Flag : uint8_t {
    SharedByThreads = 1, ///< It has atomic or relaxed counters.
    HasAddresses = 2,    ///< As places, on targets that cannot subtract two.
    Sampled = 4,
  };
  /// The flags' upper byte is for countdownsSize.
  static constexpr unsigned CountdownShift = 8;

  uint32_t Magic;
  uint32_t NumCounters;
  uint64_t NameHash;
  uint64_t Hash;
  uint32_t FingerprintSize;
  uint32_t NameSize; ///< 0 if another record brings the name.
  uint32_t NumBitmapBytes;
  uint32_t NumLeakCounters;
  uint16_t NumCallSites;
  uint16_t NumSizeSites;
  uint16_t Flags;
  /// The top bits of the raw profile's version, which say what kind it is.
  uint16_t Kind;
  // Places are relative to the record, so that the loader need not touch it.
  uintptr_t TextPlace;
  uintptr_t Places[NumRegions]; ///< 0 for a region that it does not use.

  uintptr_t locate(uintptr_t Place) const {
    return Place +
           (Flags & HasAddresses ? 0 : reinterpret_cast<uintptr_t>(this));
  }
  const char *name() const {
    return reinterpret_cast<const char *>(locate(TextPlace));
  }
  const char *fingerprint() const { return name() + NameSize; }
  /// That of the fingerprint's first record, which follows its bytes.
  uint64_t fingerprintHash() const {
    uint64_t Word = 0;
    __builtin_memcpy(&Word, fingerprint() + FingerprintSize, sizeof(Word));
    return Word;
  }
  /// A leak record has these in place of a name. They ascend.
  const uint32_t *leakKeys() const {
    return reinterpret_cast<const uint32_t *>(locate(TextPlace));
  }
  bool uses(Region Part) const { return Places[Part] != 0; }
  uintptr_t start(Region Part) const { return locate(Places[Part]); }
};
constexpr unsigned KindShift = 48;

/// A function that an indirect call may reach, in the section `xpgo_targets`.
struct TargetRecord {
  uint32_t Magic;
  int32_t RecordPlace; ///< Relative to this.
  uintptr_t Address;

  const FunctionRecord &function() const {
    return *reinterpret_cast<const FunctionRecord *>(
        reinterpret_cast<uintptr_t>(this) + RecordPlace);
  }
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

  uint64_t total() const {
    uint64_t Total = Others[0].Count + Others[1].Count;
    for (const Pair &Target : Targets)
      Total += Target.Count;
    return Total;
  }
};

constexpr uint64_t growth(uint64_t Now, uint64_t Before) {
  return Now > Before ? Now - Before : 0;
}

/// Gives \p Visit each target's id and the calls that it has gained. Returns
/// the site's other new calls, which have no name.
template <typename Visitor>
uint64_t forEachNewCall(const CallSite &Now, const CallSite &Before,
                        Visitor Visit) {
  uint64_t Left = growth(Now.total(), Before.total());
  for (const Pair &Target : Now.Targets) {
    uint64_t Calls = Target.Count;
    for (const Pair &Earlier : Before.Targets)
      if (Earlier.Value == Target.Value)
        Calls = growth(Calls, Earlier.Count);
    if (Target.Value && Calls && Calls <= Left) {
      Visit(Target.Value, Calls);
      Left -= Calls;
    }
  }
  return Left;
}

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

/// What each slot of a site weighs beyond its count. Only the runtime uses it.
struct alignas(8) InheritedWeights {
  uint64_t Of[CallSite::NumTargets];
  uint32_t IsLoaded; ///< From the site's PackedWeights.
  uint32_t IsInUse;  ///< By one of the threads that share the site.
};

/// Where the calls of one site's recent targets are counted, by hashAddress.
struct alignas(8) CallCache {
  static constexpr uint32_t IndexBits = 3;
  static constexpr uint32_t NumEntries = 1 << IndexBits;
  uint32_t Multiplier;    ///< Of the hash. It changes while targets collide.
  uint32_t NumCollisions; ///< Since it last changed.
  /// In bytes, from the site's first count.
  uint8_t CountOffsets[NumEntries];
  uintptr_t Targets[NumEntries];
  InheritedWeights Inherited;
};

/// When one checkpoint of sampled code takes its next sample.
struct alignas(8) Countdown {
  int32_t Left;  ///< A sample is due when an arrival makes it negative.
  uint32_t Span; ///< The arrivals that it will stand for. 0 before the first.
  uint32_t Rest; ///< Those of them that come after it.
  uint32_t Arrivals; ///< Up to the end of the span.
};

/// An executable's busiest checkpoints share this many in thread-local storage,
/// which takes less finding than the shard.
constexpr uint32_t NumThreadCountdowns = 32;

/// The other countdowns are in the Caches region, in a record of their own.
constexpr uint64_t countdownsSize(uint32_t Bits) {
  return ((uint64_t{1} << Bits) - 1) * sizeof(Countdown);
}

/// That record's one counter is the number of spans of more than one arrival
/// that have begun. Each has one sample, which may be yet to come.
constexpr char SamplesRecordName[] = "__xpgo_samples";
constexpr uint64_t SamplesRecordHash = 0x0073616d'706c6573;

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

/// Ends at the counters of each of xpgo's raw profiles, where readers take it
/// for padding. docs/profile-format.md describes the fields.
struct Tag {
  static constexpr uint64_t CurrentMagic = 0x7870676f'74616702;
  /// It has only the first three fields in common with this one.
  static constexpr uint64_t Version1Magic = 0x7870676f'74616701;
  enum RoleKind : uint8_t { Shard = 1, Fingerprints, Sum, Baseline, Muted };
  /// Unclaimed is for good: no lock would tell when its process has ended.
  enum UseKind : uint8_t { Unused, Used, Unclaimed };

  uint64_t Magic;
  uint64_t Signature;
  uint64_t Size;
  uint64_t BaselineDistance;
  uint32_t Role;
  uint32_t IsFollowed;
  uint32_t HasRecords;
  uint32_t IsUsed; ///< A UseKind.
};

/// Where a mapping of the profile keeps no lock, a process claims a shard by
/// locking a byte of this device. Each file has a range of them.
struct ClaimDevice {
  static constexpr char Path[] = "/dev/zero";
  static constexpr uint64_t RangeSize = uint64_t{1} << 32;

  static constexpr uint64_t rangeOf(uint32_t Major, uint32_t Minor,
                                    uint64_t Inode) {
    uint64_t Key = Inode + (uint64_t{Major} << 52) + (uint64_t{Minor} << 32);
    return (Key * 0x9e3779b97f4a7c15 >> 34) * RangeSize;
  }
};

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
