//===- ShardLayout.cpp - A shard, laid out as a raw profile ---------------===//

#include "ShardLayout.h"
#include <string.h>

using namespace xpgo::format;

/// Instrumented objects define it, except for those of Clang's front end.
extern "C" XPGO_OPTIONAL const uint64_t __llvm_profile_raw_version;

namespace xpgo::runtime {

bool ShardLayout::compute(ShardLayout &ForAnnex) {
  if (!Functions.find())
    return false;
  size_t NamesSize = Functions.stockNames().size();
  size_t NumCallSites = 0;
  for (const FunctionRecord *Function : Functions.all()) {
    NamesSize +=
        Function->NameSize ? raw::nameEntrySize(Function->NameSize) : 0;
    NumCallSites += Function->NumCallSites;
  }
  uint32_t IdSize = Functions.binary().BuildIdSize;

  Header.Magic = raw::Magic;
  Header.Version =
      &__llvm_profile_raw_version ? __llvm_profile_raw_version : raw::Version;
  Header.BinaryIdsSize = IdSize ? 8 + alignTo(IdSize, 8) : 0;
  Header.NumRecords = Functions.all().size();
  Header.NumCounters = Functions.extent(Counters).Size / 8 + 1;
  Header.NumBitmapBytes = Functions.extent(Bitmaps).Size;
  Header.NamesSize = alignTo(NamesSize, 8);
  Header.LastValueKind = raw::NumValueKinds - 1;

  constexpr size_t MinRoom = 128, MinRoomInAnnex = 4096;
  makeRoom(NumCallSites ? MinRoom + NumCallSites / 32 : 0);
  computeSignature();
  Annex = &ForAnnex;
  ForAnnex = *this;
  ForAnnex.makeRoom(MinRoomInAnnex + 2 * NumCallSites);
  return true;
}

void ShardLayout::makeRoom(size_t NumTargets) {
  constexpr size_t BytesPerName = 64;
  Room = NumTargets;
  Header.PaddingBeforeCounters = Room * sizeof(raw::Record) + sizeof(Tag);
  Header.PaddingAfterBitmaps = Room * BytesPerName;
  // Large enough that no record's relative address is negative.
  Header.CountersDelta = (Header.NumRecords + Room) * sizeof(raw::Record);
  Header.BitmapsDelta = Header.CountersDelta;

  Offsets[Counters] = Header.countersOffset();
  Offsets[Bitmaps] = Offsets[Counters] + Header.NumCounters * 8;
  Offsets[Values] = Header.namesOffset() + Header.NamesSize;
  Size = alignTo(Offsets[Values] + Functions.extent(Values).Size, pageSize());
}

void ShardLayout::computeSignature() {
  auto Mix = [&](uint64_t Word) {
    Signature = (Signature ^ Word) * 0x9e3779b97f4a7c15;
    Signature ^= Signature >> 29;
  };
  Mix(TagMagic);
  Mix(Header.Magic);
  Mix(Header.Version);
  Mix(Size);
  const OwnBinary &Binary = Functions.binary();
  for (uint32_t Index = 0; Index < Binary.BuildIdSize; ++Index)
    Mix(Binary.BuildId[Index]);
  for (const FunctionRecord *Function : Functions.all()) {
    // Mixing is slow, and every run does this, so a function is summed first.
    uint64_t Sum = Function->NameHash;
    auto Add = [&](uint64_t Word) { Sum = Sum * 0x100000001b3 + Word; };
    Add(Function->Hash);
    Add(Function->FingerprintHash);
    Add(uint64_t{Function->NumCounters} << 32 | Functions.idOf(*Function));
    Add(uint64_t{Function->NumBitmapBytes} << 32 |
        uint64_t{Function->NumCallSites} << 16 | Function->NumSizeSites);
    for (unsigned Part = 0; Part < NumRegions; ++Part)
      if (Function->uses(Region(Part)))
        Add(offsetOf(*Function, Region(Part)));
    for (uint32_t Index = 0; Index < Function->NumLeakCounters; ++Index)
      Add(Function->leakKeys()[Index]);
    Mix(Sum);
  }
}

Distances ShardLayout::distancesTo(const char *Shard,
                                   const char *Caches) const {
  Distances Result;
  for (unsigned Part = 0; Part < NumRegions; ++Part)
    Result.To[Part] =
        reinterpret_cast<uintptr_t>(Part == format::Caches ? Caches : Shard) +
        Offsets[Part] - Functions.extent(Region(Part)).Begin;
  return Result;
}

raw::Record ShardLayout::emptyRecord(size_t Index) const {
  raw::Record Record = {};
  Record.Bitmap = Header.BitmapsDelta - Index * sizeof(Record);
  Record.Counters = Record.Bitmap + (Header.NumCounters - 1) * 8;
  Record.NumCounters = 1;
  return Record;
}

/// Returns the sites' numbers of pairs, each set to \p PairsPerSite.
static uint8_t *writeKind(char *Data, uint32_t PairsOffset, raw::ValueKind Kind,
                          uint32_t NumSites, uint8_t PairsPerSite) {
  if (!NumSites)
    return nullptr;
  ++reinterpret_cast<raw::ValueData *>(Data)->NumKinds;
  auto *Header = reinterpret_cast<raw::ValueKindHeader *>(
      Data + PairsOffset - ValueLayout::kindHeaderSize(NumSites));
  *Header = {Kind, NumSites};
  return static_cast<uint8_t *>(memset(Header + 1, PairsPerSite, NumSites));
}

static void writeValueData(const FunctionRecord &Function, char *Data) {
  ValueLayout Layout = valueLayoutOf(Function);
  reinterpret_cast<raw::ValueData *>(Data)->Size = Layout.Size;
  writeKind(Data, Layout.CallSites, raw::CallTarget, Function.NumCallSites,
            sizeof(CallSite) / sizeof(Pair));
  uint8_t *SiteSizes =
      writeKind(Data, Layout.SizeSites, raw::MemorySize, Function.NumSizeSites,
                Function.NumLeakCounters ? 0 : SizeSite::NumRanges);
  auto *Next = reinterpret_cast<Pair *>(Data + Layout.SizeSites);
  for (uint32_t Index = 0; Index < Function.NumLeakCounters; ++Index) {
    Next++->Value = Function.leakKeys()[Index];
    ++SiteSizes[Function.leakKeys()[Index] / LeakKeysPerSite];
  }
  if (!Function.NumLeakCounters)
    for (uint32_t Site = 0; Site < Function.NumSizeSites; ++Site)
      for (uint16_t Start : SizeSite::RangeStart)
        Next++->Value = Start;
}

void ShardLayout::writeRecords(char *Shard) const {
  auto *Records =
      reinterpret_cast<raw::Record *>(Shard + Header.recordsOffset());
  char *Name = Shard + Header.namesOffset();
  char *PreviousData = nullptr;
  size_t Index = 0;
  for (const FunctionRecord *Function : Functions.all()) {
    raw::Record Record = emptyRecord(Index);
    Record.NameHash = Function->NameHash;
    Record.Hash = Function->Hash;
    Record.Function = Functions.idOf(*Function);
    Record.NumSites[raw::CallTarget] = Function->NumCallSites;
    Record.NumSites[raw::MemorySize] = Function->NumSizeSites;
    if (Function->NumCounters) {
      Record.NumCounters = Function->NumCounters;
      Record.Counters =
          Record.Bitmap + offsetOf(*Function, Counters) - Offsets[Counters];
    }
    if (Function->NumBitmapBytes) {
      Record.NumBitmapBytes = Function->NumBitmapBytes;
      Record.Bitmap += offsetOf(*Function, Bitmaps) - Offsets[Bitmaps];
    }
    Records[Index++] = Record;

    if (uint32_t NameSize = Function->NameSize)
      Name = raw::writeName(Name, Function->name(), NameSize) + NameSize;
    if (Function->uses(Values)) {
      char *Data = Shard + offsetOf(*Function, Values);
      // Stretched over any gap that the linker left.
      if (PreviousData)
        reinterpret_cast<raw::ValueData *>(PreviousData)->Size =
            Data - PreviousData;
      writeValueData(*Function, Data);
      PreviousData = Data;
    }
  }
  if (Span<const char> Stock = Functions.stockNames(); Stock.size())
    memcpy(Name, Stock.Begin, Stock.size());
}

bool ShardLayout::allows(const raw::Header &Found) const {
  return Found.BinaryIdsSize == Header.BinaryIdsSize &&
         Found.NumRecords >= Header.NumRecords && Found.NumRecords < Size &&
         Found.PaddingBeforeCounters <= Header.PaddingBeforeCounters &&
         Found.PaddingAfterBitmaps <= Header.PaddingAfterBitmaps &&
         Found.countersOffset() == Header.countersOffset() &&
         Found.namesOffset() + Found.NamesSize == offsetOf(format::Values);
}

void ShardLayout::format(char *Shard) const {
  *reinterpret_cast<raw::Header *>(Shard) = Header;
  if (uint64_t IdSize = Functions.binary().BuildIdSize) {
    memcpy(Shard + sizeof(Header), &IdSize, sizeof(IdSize));
    memcpy(Shard + sizeof(Header) + sizeof(IdSize), Functions.binary().BuildId,
           IdSize);
  }
  *reinterpret_cast<Tag *>(Shard + tagOffset()) = {
      TagMagic, Signature, Size, Tag::Counting, 0, 0};
  writeRecords(Shard);
}

} // namespace xpgo::runtime
