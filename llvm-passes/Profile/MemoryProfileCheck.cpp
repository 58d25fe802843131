//===- MemoryProfileCheck.cpp - Check the MemProf part of a .profdata -----===//

#include "Profile/MemoryProfileCheck.h"
#include "Profile/FormatCheck.h"

using namespace llvm;

namespace xpgo {

/// Its keys are hashes.
static bool tableIsSound(StringRef Bytes, uint64_t Offset, bool HasKeySizes) {
  ByteReader Table = readerAt(Bytes, Offset);
  uint64_t NumBuckets = Table.read();
  uint64_t NumEntries = Table.read();
  for (ByteReader Buckets(Table.take(NumBuckets, 8)); Buckets.remaining();) {
    uint64_t Start = Buckets.read();
    if (!Start)
      continue;
    ByteReader Chain = readerAt(Bytes, Start);
    for (auto Length = Chain.read<uint16_t>(); Length; --Length, --NumEntries) {
      uint64_t Hash = Chain.read();
      uint64_t KeySize = HasKeySizes ? Chain.read() : sizeof(Hash);
      uint64_t DataSize = Chain.read();
      if (KeySize != sizeof(Hash) || Chain.read() != Hash)
        return false;
      Chain.take(DataSize);
    }
    if (Chain.failed())
      return false;
  }
  return !Table.failed() && Offset % 8 == 0 && isPowerOf2_64(NumBuckets) &&
         !NumEntries;
}

static bool dataAccessesAreSound(ByteReader In) {
  uint64_t NumSampled = In.read();
  uint64_t NumCold = In.read();
  StringRef Names = In.take(In.read());
  In.take(-Names.size() % 8);
  uint64_t NumNames = 0;
  bool IsSound = forEachName(Names, [&](StringRef) { ++NumNames; });
  if (!IsSound || NumSampled > NumNames || NumCold > NumNames - NumSampled)
    return false;

  In.take(In.read(), 8); // The hashes of cold strings.
  for (uint64_t Left = In.read(); Left && !In.failed(); --Left) {
    uint64_t Symbol = In.read();
    bool IsHash = In.read<uint8_t>();
    if (!IsHash && Symbol >= NumSampled)
      return false;
    In.read(); // The count.
    for (uint64_t Places = In.read(); Places && !In.failed(); --Places) {
      if (In.read() >= NumSampled) // The file's name.
        return false;
      In.read<uint32_t>(); // The line.
    }
  }
  return !In.failed();
}

bool memoryProfileIsSound(StringRef Bytes, uint64_t Offset) {
  ByteReader In = readerAt(Bytes, Offset);
  auto Payload = [&] { return In.read() <= Bytes.size(); };
  auto TwoPayloads = [&] {
    return std::max(In.read(), In.read()) <= Bytes.size();
  };
  auto Table = [&](bool HasKeySizes = true) {
    return tableIsSound(Bytes, In.read(), HasKeySizes);
  };
  auto DataAccesses = [&] {
    uint64_t Start = In.read();
    return !Start || dataAccessesAreSound(readerAt(Bytes, Start));
  };
  auto Summary = [&] {
    constexpr uint32_t MinFields = 6;
    auto NumFields = In.read<uint32_t>();
    In.take(NumFields, 8);
    return NumFields >= MinFields;
  };
  auto Schema = [&] {
    In.take(In.read(), 8);
    return !In.failed();
  };
  uint64_t Version = In.read();
  switch (Version) {
  case 1:
    return Table() && Payload() && Table() && Schema();
  case 2:
    return Table() && Payload() && Table() && Payload() &&
           Table(/*HasKeySizes=*/false) && Schema();
  case 3:
    return TwoPayloads() && Table() && Schema();
  case 4:
    return TwoPayloads() && Table() && DataAccesses() && Summary() && Schema();
  default: // Version 0 has no number, and starts with its first table's offset.
    return tableIsSound(Bytes, Version, /*HasKeySizes=*/true) && Payload() &&
           Table() && Schema();
  }
}

} // namespace xpgo
