//===- RawCheck.cpp - Check a raw profile before LLVM's reader sees it ----===//

#include "Profile/RawCheck.h"
#include "Profile/FormatCheck.h"
#include "runtime/Format.h"
#include <unordered_set>

using namespace llvm;

namespace xpgo {

namespace {

struct RawHeader {
#define INSTR_PROF_RAW_HEADER(Type, Name, Initializer) uint64_t Name;
#include "llvm/ProfileData/InstrProfData.inc"
};

/// Places count from the start of their section, in bytes.
struct RawRecord {
  uint64_t NameHash, Hash, CountersPlace, BitmapPlace, Id;
  uint32_t NumCounters, NumBitmapBytes;
  SiteCounts Sites;
};

template <typename Pointer> class RawChecker {
  using StoredRecord = RawInstrProf::ProfileData<Pointer>;

public:
  explicit RawChecker(ByteReader In) : In(In) {}

  Expected<uint64_t> check() {
    for (auto Step : {&RawChecker::readHeader, &RawChecker::readSections,
                      &RawChecker::checkPlaces, &RawChecker::readValues})
      if (Error Problem = (this->*Step)())
        return Problem;
    return In.position();
  }

private:
  uint64_t counterSize() const {
    return Header.Version & VARIANT_MASK_BYTE_COVERAGE ? 1 : 8;
  }

  Error readHeader() {
#define INSTR_PROF_RAW_HEADER(Type, Name, Initializer) Header.Name = In.read();
#include "llvm/ProfileData/InstrProfData.inc"
    if (In.failed())
      return cutShort();
    if (Error Problem = checkVersion(Header.Version, RawInstrProf::Version,
                                     RawInstrProf::Version))
      return Problem;
    if (Header.ValueKindLast != IPVK_Last || Header.BinaryIdsSize % 8 ||
        Header.Version & VARIANT_MASK_MEMPROF)
      return corrupt("header");
    if (!Header.NumData)
      return createStringError("it holds no functions");
    return Error::success();
  }

  Error readSections() {
    ByteReader BuildIds = In.nested(Header.BinaryIdsSize);
    ByteReader Stored = In;
    In.take(Header.NumData, sizeof(StoredRecord));
    ByteReader Tag = In.nested(Header.PaddingBytesBeforeCounters);
    In.take(Header.NumCounters, counterSize());
    In.take(Header.PaddingBytesAfterCounters);
    In.take(Header.NumBitmapBytes);
    In.take(Header.PaddingBytesAfterBitmapBytes);
    ByteReader Names = In.nested(Header.NamesSize);
    In.take(-Header.NamesSize % 8);
    In.take(Header.NumVTables,
            sizeof(RawInstrProf::VTableProfileData<Pointer>));
    ByteReader VTableNames = In.nested(Header.VNamesSize);
    In.take(-Header.VNamesSize % 8);
    if (In.failed())
      return cutShort();
    if (!buildIdsAreSound(BuildIds))
      return corrupt("build ID");
    if (In.position() % 8 || !namesAreSound(Names) ||
        !namesAreSound(VTableNames))
      return corrupt("list of names");

    Tag.take(Tag.remaining() - format::TagSize);
    IsXpgos = Tag.read() == format::TagMagic;
    while (Records.size() < Header.NumData)
      readRecord(Stored.nested(sizeof(StoredRecord)));
    return Error::success();
  }

  void readRecord(ByteReader Fields) {
    // Stored places are relative to the record.
    uint64_t Own = Records.size() * sizeof(StoredRecord);
    auto ReadPlace = [&](uint64_t Section) {
      return static_cast<Pointer>(Fields.read<Pointer>() + Own - Section);
    };
    RawRecord &Record = Records.emplace_back();
    Record.NameHash = Fields.read();
    Record.Hash = Fields.read();
    Record.CountersPlace = ReadPlace(Header.CountersDelta);
    Record.BitmapPlace = ReadPlace(Header.BitmapDelta);
    Record.Id = Fields.read<Pointer>();
    Fields.read<Pointer>();
    Record.NumCounters = Fields.read<uint32_t>();
    for (uint32_t &NumSites : Record.Sites)
      NumSites = Fields.read<uint16_t>();
    Fields.take(offsetof(StoredRecord, NumBitmapBytes) - Fields.position());
    Record.NumBitmapBytes = Fields.read<uint32_t>();
  }

  Error checkPlaces() {
    auto Fits = [](uint64_t Place, uint64_t Size, uint64_t Section) {
      return Place <= Section && Size <= Section - Place;
    };
    std::vector<std::pair<uint64_t, uint64_t>> Used;
    for (const RawRecord &Record : Records) {
      uint64_t Size = Record.NumCounters * counterSize();
      if (!Size || Record.CountersPlace % counterSize() ||
          !Fits(Record.CountersPlace, Size,
                Header.NumCounters * counterSize()) ||
          (Record.NumBitmapBytes &&
           !Fits(Record.BitmapPlace, Record.NumBitmapBytes,
                 Header.NumBitmapBytes)))
        return corrupt("record");
      Used.emplace_back(Record.CountersPlace, Record.CountersPlace + Size);
    }
    // Weak definitions of one function share the counters of the one that won.
    sort(Used);
    Used.erase(
        unique(Used,
               [](auto Left, auto Right) { return Left.first == Right.first; }),
        Used.end());
    for (auto [Earlier, Later] : zip(Used, drop_begin(Used)))
      if (Earlier.second > Later.first)
        return corrupt("record");
    return Error::success();
  }

  /// LLVM's reader takes a target that it cannot name for an uninstrumented
  /// function. That may be true of an address, but not of one of xpgo's IDs.
  bool isPossibleTarget(uint64_t Value) const {
    if (!IsXpgos)
      return Value == static_cast<Pointer>(Value);
    // Another binary's function may be read before the record that names it.
    return !Value || Value == format::EvictedId ||
           Value / format::ForeignIdBit == 1 || Ids.count(Value);
  }

  bool arePossibleTargets(ByteReader Pairs) const {
    for (; Pairs.remaining(); Pairs.read()) {
      bool IsOther =
          IsXpgos && Pairs.remaining() <= sizeof(format::CallSite::Others);
      uint64_t Value = Pairs.read();
      if (IsOther ? Value && Value / format::PackedWeights::Mark != 1
                  : !isPossibleTarget(Value))
        return false;
    }
    return true;
  }

  /// Stock Clang lists the ranges that it saw, and xpgo all of them, in order.
  bool arePossibleSizes(ByteReader Pairs) const {
    ArrayRef Ranges = format::SizeSite::RangeStart;
    SmallVector<uint64_t, format::SizeSite::NumRanges> Sizes;
    for (; Pairs.remaining(); Pairs.read())
      Sizes.push_back(Pairs.read());
    if (IsXpgos && !Sizes.empty())
      return equal(Sizes, Ranges);
    return all_of(Sizes,
                  [&](uint64_t Size) { return is_contained(Ranges, Size); });
  }

  Error readValues() {
    std::vector<std::pair<uint64_t, uint64_t>> Functions;
    for (const RawRecord &Record : Records) {
      Functions.emplace_back(Record.NameHash, Record.Hash);
      if (IsXpgos && Record.Id && Record.Id < format::ForeignIdBit &&
          !Ids.insert(Record.Id).second)
        return corrupt("record");
    }
    sort(Functions);
    uint64_t Placeholder =
        IndexedInstrProf::ComputeHash(format::PlaceholderName);

    for (const RawRecord &Record : Records) {
      if (Record.Sites == SiteCounts{})
        continue;
      // Leak keys are left to checkRecords.
      bool MayHoldLeaks =
          Record.NumCounters == 1 &&
          binary_search(
              Functions,
              std::pair(Record.NameHash, format::leakRecordHash(Record.Hash)));
      auto IsSound = [&](uint32_t Kind, ByteReader Pairs) {
        if (Kind == IPVK_MemOPSize)
          return MayHoldLeaks || arePossibleSizes(Pairs);
        return arePossibleTargets(Pairs);
      };
      if (skipValueData(In, IsSound, /*MayCoverBytes=*/Record.NameHash ==
                                         Placeholder) != Record.Sites)
        return In.failed() ? cutShort() : corrupt("value profile");
    }
    return Error::success();
  }

  ByteReader In;
  RawHeader Header{};
  bool IsXpgos = false;
  std::vector<RawRecord> Records;
  std::unordered_set<uint64_t> Ids;
};

} // namespace

uint64_t findNextRawProfile(StringRef Bytes) {
  for (uint64_t Offset = 8; Offset + 8 <= Bytes.size(); Offset += 8)
    if (formatOf(Bytes.substr(Offset)) == ProfileFormat::Raw)
      return Offset;
  return Bytes.size();
}

Expected<uint64_t> checkRawProfile(StringRef Bytes) {
  if (formatOf(Bytes) != ProfileFormat::Raw)
    return corrupt("header");
  // A size that is too large must not swallow the profile that follows.
  Bytes = Bytes.take_front(findNextRawProfile(Bytes));
  for (endianness Order : {endianness::little, endianness::big}) {
    ByteReader In(Bytes, Order);
    uint64_t Magic = ByteReader(In).read();
    if (Magic == RawInstrProf::getMagic<uint64_t>())
      return RawChecker<uint64_t>(In).check();
    if (Magic == RawInstrProf::getMagic<uint32_t>())
      return RawChecker<uint32_t>(In).check();
  }
  llvm_unreachable("a raw profile has one of these magics");
}

} // namespace xpgo
