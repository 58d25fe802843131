//===- IndexedCheck.cpp - Check a .profdata before LLVM's reader sees it --===//

#include "Profile/IndexedCheck.h"
#include "Profile/FormatCheck.h"
#include "Profile/MemoryProfileCheck.h"
#include "llvm/ProfileData/ProfileCommon.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;

namespace xpgo {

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
  SmallVector<uint64_t> Hashes;
  do {
    Hashes.push_back(In.read());
    uint64_t NumCounters = In.read();
    In.take(NumCounters, 8);
    // Each byte of the bitmap has a word to itself.
    if (Version > IndexedInstrProf::Version10)
      for (ByteReader Bitmap(In.take(In.read(), 8)); Bitmap.remaining();)
        if (Bitmap.read() > UINT8_MAX)
          return false;
    if (!NumCounters || !skipValueData(In))
      return false;
  } while (In.remaining());
  sort(Hashes);
  return unique(Hashes) == Hashes.end();
}

/// The entries, in chains, come first. \p In is at the first of them.
static Error checkHashTable(ByteReader In, ByteReader Table, uint64_t Version,
                            BadEntryHandler OnBadEntry) {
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
      ByteReader Records = In.nested(DataSize);
      if (In.failed() ||
          ByteReader(Buckets.substr(Hash % NumBuckets * 8)).read() != Chain)
        return corrupt("index");
      if (Hash == IndexedInstrProf::ComputeHash(Name) &&
          recordsAreSound(Records, Version))
        continue;
      if (!OnBadEntry)
        return corrupt("record for '" + Name + "'");
      OnBadEntry(Name);
    }
  }
  return NumEntries ? corrupt("index") : Error::success();
}

static bool tracesAreSound(ByteReader In) {
  uint64_t NumTraces = In.read();
  In.read(); // How many they were sampled from.
  for (; NumTraces && !In.failed(); --NumTraces) {
    In.read(); // The weight.
    In.take(In.read(), 8);
  }
  return !In.failed();
}

Error checkIndexedProfile(StringRef Bytes, BadEntryHandler OnBadEntry) {
  using namespace IndexedInstrProf;
  ByteReader In = readerAt(Bytes, sizeof(Magic));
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
  if (Error Problem = checkVersion(Flags, Version4, CurrentVersion))
    return Problem;
  if (HashKind || TableOffset % 8 ||
      !MemProfOffset != !(Flags & VARIANT_MASK_MEMPROF) ||
      !TracesOffset != !(Flags & VARIANT_MASK_TEMPORAL_PROF) ||
      !BinaryIdsOffset != (Version < Version9) ||
      !VTableNamesOffset != (Version < Version12))
    return corrupt("header");

  auto SectionAt = [&](uint64_t Offset) {
    ByteReader Section = readerAt(Bytes, Offset);
    uint64_t Size = Offset ? Section.read() : 0;
    ByteReader Contents = Section.nested(Size);
    Section.take(-Size % 8);
    return Section.failed() ? Section : Contents;
  };
  ByteReader BuildIds = SectionAt(BinaryIdsOffset);
  ByteReader VTableNames = SectionAt(VTableNamesOffset);
  if (BuildIds.failed() || VTableNames.failed() ||
      std::max(MemProfOffset, TracesOffset) >= Bytes.size())
    return cutShort();
  if (!buildIdsAreSound(BuildIds))
    return corrupt("build ID");
  if (!namesAreSound(VTableNames))
    return corrupt("list of names");
  if (TracesOffset && !tracesAreSound(readerAt(Bytes, TracesOffset)))
    return corrupt("temporal profile");
  if (MemProfOffset && !memoryProfileIsSound(Bytes, MemProfOffset))
    return corrupt("memory profile");

  if (!skipSummary(In) || (Flags & VARIANT_MASK_CSIR_PROF && !skipSummary(In)))
    return In.failed() ? cutShort() : corrupt("summary");
  return checkHashTable(In, readerAt(Bytes, TableOffset), Version, OnBadEntry);
}

} // namespace xpgo
