//===- IndexedFormat.cpp - The parts of a .profdata, in every version -----===//

#include "Profile/IndexedFormat.h"

using namespace llvm;

namespace xpgo {

IndexedHeader::IndexedHeader(ByteReader &In) {
  In.read(); // The magic.
  Flags = In.read();
  In.read(); // Unused.
  HashKind = In.read();
  Table = In.read();
  auto ReadSince = [&](uint64_t First) {
    return version() >= First ? In.read() : 0;
  };
  MemoryProfile = ReadSince(since::MemoryProfile);
  BuildIds = ReadSince(since::BuildIds);
  Traces = ReadSince(since::Traces);
  VTableNames = ReadSince(since::VTableNames);
}

std::unique_ptr<ProfileSummary> readIndexedSummary(ByteReader &In,
                                                   ProfileSummary::Kind Kind) {
  using Stored = IndexedInstrProf::Summary;
  uint64_t NumFields = In.read();
  uint64_t NumCutoffs = In.read();
  ByteReader Fields(In.take(NumFields, 8));
  std::array<uint64_t, Stored::NumKinds> Totals;
  for (uint64_t &Total : Totals)
    Total = Fields.read();

  SummaryEntryVector Thresholds;
  uint64_t Cutoff = 0;
  while (Thresholds.size() < NumCutoffs) {
    uint64_t Previous = std::exchange(Cutoff, In.read());
    if (Cutoff <= Previous)
      return nullptr;
    uint64_t MinCount = In.read();
    Thresholds.emplace_back(Cutoff, MinCount, In.read());
  }
  // The optimiser aborts without the cutoff for cold code.
  if (In.failed() || Fields.failed() || Cutoff != ProfileSummary::Scale - 1)
    return nullptr;
  return std::make_unique<ProfileSummary>(
      Kind, Thresholds, Totals[Stored::TotalBlockCount],
      Totals[Stored::MaxBlockCount], Totals[Stored::MaxInternalBlockCount],
      Totals[Stored::MaxFunctionCount], Totals[Stored::TotalNumBlocks],
      Totals[Stored::TotalNumFunctions]);
}

IndexedRecord::IndexedRecord(ByteReader &In, uint64_t Version)
    : Hash(In.read()), Counters(In.take(In.read(), 8)),
      IsBitmapPacked(Version >= since::PackedBitmaps) {
  if (IsBitmapPacked) {
    auto TakePacked = [&] {
      StringRef Bytes = In.take(In.read());
      In.take(-Bytes.size() % 8);
      return Bytes;
    };
    Bitmap = TakePacked();
    TakePacked();
  } else if (Version >= since::Bitmaps) {
    Bitmap = In.take(In.read(), 8);
  }
  // The value data's size counts its own four bytes.
  Values = In.take(ByteReader(In).read<uint32_t>());
  if (Values.empty())
    In.take(UINT64_MAX);
}

std::optional<std::vector<uint8_t>> IndexedRecord::bitmapBytes() const {
  std::vector<uint8_t> Bytes;
  for (ByteReader In(Bitmap); In.remaining();) {
    uint64_t Byte = IsBitmapPacked ? In.read<uint8_t>() : In.read();
    if (Byte > UINT8_MAX)
      return std::nullopt;
    Bytes.push_back(Byte);
  }
  return Bytes;
}

std::optional<NamedInstrProfRecord>
IndexedRecord::decode(StringRef Name) const {
  auto Bytes = bitmapBytes();
  auto Sites = expectedToOptional(ValueProfData::getValueProfData(
      Values.bytes_begin(), Values.bytes_end(), endianness::little));
  if (!Bytes || !Sites)
    return std::nullopt;
  std::vector<uint64_t> Counts(Counters.size() / 8);
  ByteReader In(Counters);
  for (uint64_t &Count : Counts)
    Count = In.read();
  NamedInstrProfRecord Record(Name, Hash, std::move(Counts), std::move(*Bytes));
  (*Sites)->deserializeTo(Record, /*SymTab=*/nullptr);
  return Record;
}

} // namespace xpgo
