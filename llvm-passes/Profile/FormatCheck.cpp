//===- FormatCheck.cpp - Check a profile before LLVM's readers see it -----===//

#include "Profile/FormatCheck.h"
#include "Profile/ByteReader.h"
#include "Profile/CountSolver.h"
#include "llvm/ProfileData/ProfileCommon.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;

namespace xpgo {

/// zlib cannot do better.
static constexpr uint64_t MaxCompressionRatio = 1032;

static Error cutShort() { return createStringError("it is cut short"); }

static Error corrupt(const Twine &Part) {
  return createStringError("it has a corrupt " + Part);
}

static Error wrongVersion(uint64_t Version, uint64_t Known) {
  return createStringError("it has format version " + Twine(Version) +
                           ", and LLVM 22 writes version " + Twine(Known));
}

static bool isRawMagic(uint64_t Magic) {
  return Magic == RawInstrProf::getMagic<uint64_t>() ||
         Magic == RawInstrProf::getMagic<uint32_t>();
}

ProfileFormat formatOf(StringRef Bytes) {
  uint64_t Magic = ByteReader(Bytes).read();
  if (Magic == IndexedInstrProf::Magic)
    return ProfileFormat::Indexed;
  return isRawMagic(Magic) || isRawMagic(byteswap(Magic))
             ? ProfileFormat::Raw
             : ProfileFormat::Other;
}

using SiteCounts = std::array<uint32_t, IPVK_Last + 1>;

/// Steps over one record's value data. Returns how many sites it has.
static std::optional<SiteCounts> skipValueData(ByteReader &In) {
  auto Size = In.read<uint32_t>();
  auto NumKinds = In.read<uint32_t>();
  if (Size < 8 || Size % 8 || NumKinds > IPVK_Last + 1)
    return std::nullopt;
  ByteReader Data = In.nested(Size - 8);
  SiteCounts Sites{};
  while (NumKinds--) {
    auto Kind = Data.read<uint32_t>();
    if (Kind > IPVK_Last || Sites[Kind])
      return std::nullopt;
    Sites[Kind] = Data.read<uint32_t>();
    uint64_t NumValues = 0;
    for (uint8_t InSite : Data.take(Sites[Kind]).bytes())
      NumValues += InSite;
    Data.alignTo8();
    Data.take(NumValues, sizeof(InstrProfValueData));
  }
  return Data.failed() ? std::nullopt : std::optional(Sites);
}

static bool namesAreSound(ByteReader Names) {
  while (Names.remaining() && !Names.failed()) {
    ByteReader Ahead = Names;
    if (Ahead.read<uint8_t>() == 0) {
      Names = Ahead;
      continue;
    }
    uint64_t Size = Names.readVariable();
    uint64_t Compressed = Names.readVariable();
    if (Compressed && Size / MaxCompressionRatio > Compressed)
      return false;
    Names.take(Compressed ? Compressed : Size);
  }
  return !Names.failed();
}

template <typename Pointer> static Expected<uint64_t> checkRaw(ByteReader In) {
  using Record = RawInstrProf::ProfileData<Pointer>;
  struct {
#define INSTR_PROF_RAW_HEADER(Type, Name, Initializer) uint64_t Name;
#include "llvm/ProfileData/InstrProfData.inc"
  } Header{};
#define INSTR_PROF_RAW_HEADER(Type, Name, Initializer) Header.Name = In.read();
#include "llvm/ProfileData/InstrProfData.inc"
  if (In.failed())
    return cutShort();
  if (GET_VERSION(Header.Version) != RawInstrProf::Version)
    return wrongVersion(GET_VERSION(Header.Version), RawInstrProf::Version);
  if (Header.ValueKindLast != IPVK_Last || Header.BinaryIdsSize % 8)
    return corrupt("header");
  if (!Header.NumData)
    return createStringError("it holds no functions");

  In.take(Header.BinaryIdsSize);
  ByteReader Records = In;
  In.take(Header.NumData, sizeof(Record));
  In.take(Header.PaddingBytesBeforeCounters);
  In.take(Header.NumCounters,
          Header.Version & VARIANT_MASK_BYTE_COVERAGE ? 1 : 8);
  In.take(Header.PaddingBytesAfterCounters);
  In.take(Header.NumBitmapBytes);
  In.take(Header.PaddingBytesAfterBitmapBytes);
  ByteReader Names = In.nested(Header.NamesSize);
  In.take(-Header.NamesSize % 8);
  In.take(Header.NumVTables, sizeof(RawInstrProf::VTableProfileData<Pointer>));
  ByteReader VTableNames = In.nested(Header.VNamesSize);
  In.take(-Header.VNamesSize % 8);
  if (In.failed())
    return cutShort();
  if (In.position() % 8 || !namesAreSound(Names) || !namesAreSound(VTableNames))
    return corrupt("list of names");

  for (uint64_t Index = 0; Index < Header.NumData; ++Index) {
    ByteReader Fields = Records.nested(sizeof(Record));
    Fields.take(offsetof(Record, NumValueSites));
    SiteCounts Sites;
    for (uint32_t &NumSites : Sites)
      NumSites = Fields.read<uint16_t>();
    if (Sites != SiteCounts{} && skipValueData(In) != Sites)
      return In.failed() ? cutShort() : corrupt("value profile");
  }
  return In.position();
}

Expected<uint64_t> checkRawProfile(StringRef Bytes) {
  if (formatOf(Bytes) != ProfileFormat::Raw)
    return corrupt("header");
  endianness Order = isRawMagic(ByteReader(Bytes).read()) ? endianness::little
                                                          : endianness::big;
  ByteReader In(Bytes, Order);
  return ByteReader(In).read() == RawInstrProf::getMagic<uint64_t>()
             ? checkRaw<uint64_t>(In)
             : checkRaw<uint32_t>(In);
}

static bool skipSummary(ByteReader &In) {
  uint64_t NumFields = In.read();
  uint64_t NumCutoffs = In.read();
  In.take(NumFields, 8);
  uint64_t Cutoff = 0;
  for (uint64_t Index = 0; Index < NumCutoffs && !In.failed(); ++Index) {
    uint64_t Previous = std::exchange(Cutoff, In.read());
    if (Cutoff <= Previous)
      return false;
    In.take(2, 8);
  }
  // The optimiser aborts without the cutoff for cold code.
  return NumFields >= IndexedInstrProf::Summary::NumKinds &&
         Cutoff == ProfileSummary::Scale - 1;
}

static bool recordsAreSound(ByteReader In, uint64_t Version) {
  do {
    In.read(); // The hash.
    uint64_t NumCounters = In.read();
    In.take(NumCounters, 8);
    if (Version > IndexedInstrProf::Version10)
      In.take(In.read(), 8); // The bitmap.
    if (!NumCounters || !skipValueData(In))
      return false;
  } while (In.remaining());
  return true;
}

/// The entries, in chains, come first. \p In is at the first of them.
static Error checkHashTable(ByteReader In, ByteReader Table, uint64_t Version) {
  uint64_t NumBuckets = Table.read();
  uint64_t NumEntries = Table.read();
  StringRef Buckets = Table.take(NumBuckets, 8);
  if (Table.failed())
    return cutShort();
  if (!isPowerOf2_64(NumBuckets))
    return corrupt("index");

  uint64_t NumChains = 0;
  for (ByteReader Scan(Buckets); Scan.remaining();)
    NumChains += Scan.read() != 0;
  for (; NumChains; --NumChains) {
    uint64_t Chain = In.position();
    auto Length = In.read<uint16_t>();
    if (!Length)
      return corrupt("index");
    for (; Length; --Length, --NumEntries) {
      uint64_t Hash = In.read();
      uint64_t NameSize = In.read();
      uint64_t DataSize = In.read();
      StringRef Name = In.take(NameSize);
      if (In.failed() || Hash != IndexedInstrProf::ComputeHash(Name) ||
          ByteReader(Buckets.substr(Hash % NumBuckets * 8)).read() != Chain)
        return corrupt("index");
      if (!recordsAreSound(In.nested(DataSize), Version))
        return corrupt("record for '" + Name + "'");
    }
  }
  return NumEntries ? corrupt("index") : Error::success();
}

Error checkIndexedProfile(StringRef Bytes) {
  using namespace IndexedInstrProf;
  auto At = [&](uint64_t Offset) {
    ByteReader Part(Bytes);
    Part.take(Offset);
    return Part;
  };
  ByteReader In = At(sizeof(Magic));
  uint64_t Flags = In.read();
  uint64_t Version = GET_VERSION(Flags);
  In.read();
  uint64_t HashKind = In.read();
  uint64_t TableOffset = In.read();
  uint64_t MemProfOffset = Version >= Version8 ? In.read() : 0;
  uint64_t BinaryIdsOffset = Version >= Version9 ? In.read() : 0;
  uint64_t TracesOffset = Version >= Version10 ? In.read() : 0;
  uint64_t VTableNamesOffset = Version >= Version12 ? In.read() : 0;
  if (In.failed())
    return cutShort();
  if (Version < Version4 || Version > CurrentVersion)
    return wrongVersion(Version, CurrentVersion);
  if (HashKind || TableOffset % 8 ||
      !MemProfOffset != !(Flags & VARIANT_MASK_MEMPROF) ||
      !TracesOffset != !(Flags & VARIANT_MASK_TEMPORAL_PROF) ||
      !BinaryIdsOffset != (Version < Version9) ||
      !VTableNamesOffset != (Version < Version12))
    return corrupt("header");

  for (uint64_t Offset : {BinaryIdsOffset, VTableNamesOffset}) {
    ByteReader Section = At(Offset);
    Section.take(Offset ? alignTo(Section.read(), 8) : 0);
    if (Section.failed())
      return cutShort();
  }
  if (std::max(MemProfOffset, TracesOffset) >= Bytes.size())
    return cutShort();

  if (!skipSummary(In) || (Flags & VARIANT_MASK_CSIR_PROF && !skipSummary(In)))
    return In.failed() ? cutShort() : corrupt("summary");
  return checkHashTable(In, At(TableOffset), Version);
}

Error checkCounts(const NamedInstrProfRecord &Record) {
  if (Record.Name.empty() || Record.Counts.empty())
    return corrupt("record");
  uint64_t Largest = 0;
  for (uint64_t Count :
       drop_begin(Record.Counts,
                  Record.getCountPseudoKind() != InstrProfRecord::NotPseudo))
    Largest = std::max(Largest, Count);
  for (uint32_t Kind = IPVK_First; Kind <= IPVK_Last; ++Kind)
    for (uint32_t Site = 0; Site < Record.getNumValueSites(Kind); ++Site)
      for (auto [Value, Count] : Record.getValueArrayForSite(Kind, Site))
        Largest = std::max(Largest, Count);
  if (Largest <= MaxCount)
    return Error::success();
  return createStringError("it gives '" + Record.Name + "' a count of " +
                           Twine(Largest) + ", which no run can reach");
}

} // namespace xpgo
