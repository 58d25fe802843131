//===- IndexedCheck.cpp - Check a .profdata before LLVM's reader sees it --===//

#include "Profile/IndexedCheck.h"
#include "Profile/FormatCheck.h"
#include "Profile/IndexedFormat.h"
#include "Profile/MemoryProfileCheck.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;

namespace xpgo {

static bool recordsAreSound(ByteReader In, uint64_t Version) {
  SmallVector<uint64_t> Hashes;
  do {
    IndexedRecord Record(In, Version);
    Hashes.push_back(Record.Hash);
    ByteReader Values(Record.Values);
    if (In.failed() || Record.Counters.empty() || !Record.bitmapBytes() ||
        !skipValueData(Values))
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
  ByteReader In(Bytes);
  IndexedHeader Header(In);
  uint64_t Flags = Header.Flags;
  uint64_t Version = Header.version();
  if (In.failed())
    return cutShort();
  if (Error Problem = checkVersion(Flags, since::Summary, NewestIndexedVersion))
    return Problem;
  if (Header.HashKind || Header.Table % 8 ||
      !Header.MemoryProfile != !(Flags & VARIANT_MASK_MEMPROF) ||
      !Header.Traces != !(Flags & VARIANT_MASK_TEMPORAL_PROF) ||
      !Header.BuildIds != (Version < since::BuildIds) ||
      !Header.VTableNames != (Version < since::VTableNames))
    return corrupt("header");

  auto SectionAt = [&](uint64_t Offset) {
    ByteReader Section = readerAt(Bytes, Offset);
    uint64_t Size = Offset ? Section.read() : 0;
    ByteReader Contents = Section.nested(Size);
    Section.take(-Size % 8);
    return Section.failed() ? Section : Contents;
  };
  ByteReader BuildIds = SectionAt(Header.BuildIds);
  ByteReader VTableNames = SectionAt(Header.VTableNames);
  if (BuildIds.failed() || VTableNames.failed() ||
      std::max(Header.MemoryProfile, Header.Traces) >= Bytes.size())
    return cutShort();
  if (!buildIdsAreSound(BuildIds))
    return corrupt("build ID");
  if (!namesAreSound(VTableNames))
    return corrupt("list of names");
  if (Header.Traces && !tracesAreSound(readerAt(Bytes, Header.Traces)))
    return corrupt("temporal profile");
  if (Header.MemoryProfile &&
      !memoryProfileIsSound(Bytes, Header.MemoryProfile))
    return corrupt("memory profile");

  if (!readIndexedSummary(In, ProfileSummary::PSK_Instr) ||
      (Flags & VARIANT_MASK_CSIR_PROF &&
       !readIndexedSummary(In, ProfileSummary::PSK_CSInstr)))
    return In.failed() ? cutShort() : corrupt("summary");
  return checkHashTable(In, readerAt(Bytes, Header.Table), Version, OnBadEntry);
}

} // namespace xpgo
