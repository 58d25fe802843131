//===- Skeleton.cpp - The parts of a whole shard that never change --------===//

#include "Skeleton.h"

using namespace xpgo::format;

namespace xpgo::runtime {

raw::Record emptyRecord(const Layout &Shape, size_t Index) {
  raw::Record Record = {};
  Record.Counters = Shape.offsetOf(Bitmaps) - sizeof(uint64_t) -
                    (Shape.header().recordsOffset() + Index * sizeof(Record));
  Record.NumCounters = 1;
  return Record;
}

namespace {

/// Goes through the skeleton, and either writes or compares each part.
template <bool Writes> class SkeletonWalk {
public:
  SkeletonWalk(const Layout &Shape, char *Shard) : Shape(Shape), Shard(Shard) {}

  bool run() {
    const raw::Header &Header = Shape.header();
    put(0, Header);
    if (uint64_t IdSize = Shape.buildId().size()) {
      put(sizeof(Header), IdSize);
      putBytes(sizeof(Header) + sizeof(IdSize), Shape.buildId().Begin, IdSize);
    }
    putRecords();
    putRoom();
    putNames();
    Span<const FunctionRecord *const> List = Shape.withValues();
    for (const FunctionRecord *const &Function : List) {
      // It is stretched over any gap that the linker left.
      size_t End = &Function + 1 == List.End
                       ? Shape.size()
                       : Shape.offsetOf(*(&Function)[1], Values);
      putValueData(*Function, End);
    }
    return IsIntact;
  }

private:
  template <typename T> void put(size_t Offset, const T &Value) {
    if constexpr (Writes)
      __builtin_memcpy(Shard + Offset, &Value, sizeof(Value));
    else
      IsIntact &= equalBytes(Shard + Offset, &Value, sizeof(Value));
  }

  [[gnu::noinline]] void putBytes(size_t Offset, const void *Bytes,
                                  size_t Size) {
    if constexpr (Writes)
      copyBytes(Shard + Offset, Bytes, Size);
    else
      IsIntact &= equalBytes(Shard + Offset, Bytes, Size);
  }

  void putRecords() {
    size_t Index = 0, Offset = Shape.header().recordsOffset();
    for (const FunctionRecord *Function : Shape.inOrder()) {
      raw::Record Record = emptyRecord(Shape, Index++);
      Record.NameHash = Function->NameHash;
      Record.Hash = Function->Hash;
      Record.Function = Shape.records().idOf(*Function);
      Record.NumSites[raw::CallTarget] = Function->NumCallSites;
      Record.NumSites[raw::MemorySize] = Function->NumSizeSites;
      if (Function->NumCounters) {
        Record.NumCounters = Function->NumCounters;
        Record.Counters = Shape.offsetOf(*Function, Counters) - Offset;
      }
      if (Function->NumBitmapBytes) {
        Record.NumBitmapBytes = Function->NumBitmapBytes;
        Record.Bitmap = Shape.offsetOf(*Function, Bitmaps) - Offset;
      }
      put(Offset, Record);
      Offset += sizeof(Record);
    }
  }

  /// A free record needs some name that the shard has.
  void putRoom() {
    const FunctionRecord *const *Caller = Shape.inOrder().Begin;
    while (Shape.room() && !(*Caller)->NumCallSites)
      ++Caller;
    for (size_t Index = 0; Index < Shape.room(); ++Index) {
      size_t Offset = Shape.roomOffset() + Index * sizeof(raw::Record);
      const auto &Found = *reinterpret_cast<raw::Record *>(Shard + Offset);
      raw::Record Record = emptyRecord(Shape, Shape.numFunctions() + Index);
      Record.Hash = ForeignRecordHash;
      Record.NameHash = Found.NameHash ? Found.NameHash : (*Caller)->NameHash;
      Record.Function = Found.Function;
      Record.NameOffset = Found.NameOffset;
      Record.Bitmap = Found.Bitmap;
      put(Offset, Record);
    }
  }

  /// Returns where the text goes.
  size_t putNameSize(size_t Offset, uint32_t Size) {
    char Prefix[8];
    size_t Length = raw::writeNameSize(Prefix, Size) - Prefix;
    putBytes(Offset, Prefix, Length);
    return Offset + Length;
  }

  void putNames() {
    size_t Offset = Shape.header().namesOffset();
    Shape.records().forEach([&](const FunctionRecord &Function) {
      if (!Function.NameSize)
        return;
      Offset = putNameSize(Offset, Function.NameSize);
      putBytes(Offset, Function.name(), Function.NameSize);
      Offset += Function.NameSize;
    });
    Span<const char> Stock = Shape.records().StockNames;
    putBytes(Offset, Stock.Begin, Stock.size());
    if (size_t Size = Shape.nameRoomSize())
      putNameSize(Shape.offsetOf(Values) - raw::nameEntrySize(Size), Size);
  }

  /// \p Pairs is where those of the first site are.
  template <typename SiteSize>
  void putKind(size_t Pairs, raw::ValueKind Kind, uint32_t NumSites,
               SiteSize SizeOf) {
    size_t Offset = Pairs - ValueLayout::kindHeaderSize(NumSites);
    if (NumSites)
      put(Offset, raw::ValueKindHeader{Kind, NumSites});
    for (uint32_t Site = 0; Site < NumSites; ++Site)
      put<uint8_t>(Offset + sizeof(raw::ValueKindHeader) + Site, SizeOf(Site));
  }

  void putValueData(const FunctionRecord &Function, size_t End) {
    size_t Begin = Shape.offsetOf(Function, Values);
    ValueLayout Parts = valueLayoutOf(Function);
    uint32_t NumKinds = !!Function.NumCallSites + !!Function.NumSizeSites;
    put(Begin, raw::ValueData{uint32_t(End - Begin), NumKinds});
    putKind(Begin + Parts.CallSites, raw::CallTarget, Function.NumCallSites,
            [](uint32_t) { return sizeof(CallSite) / sizeof(Pair); });

    size_t Next = Begin + Parts.SizeSites;
    auto PutValue = [&](uint64_t Value) {
      put(Next, Value);
      Next += sizeof(Pair);
    };
    uint32_t Key = 0;
    putKind(Next, raw::MemorySize, Function.NumSizeSites, [&](uint32_t Site) {
      size_t First = Next;
      if (!Function.NumLeakCounters)
        for (uint16_t Start : SizeSite::RangeStart)
          PutValue(Start);
      while (Key < Function.NumLeakCounters &&
             Function.leakKeys()[Key] / LeakKeysPerSite == Site)
        PutValue(Function.leakKeys()[Key++]);
      return (Next - First) / sizeof(Pair);
    });
  }

  const Layout &Shape;
  char *Shard;
  bool IsIntact = true;
};

} // namespace

void writeSkeleton(const Layout &Shape, char *Shard) {
  SkeletonWalk<true>(Shape, Shard).run();
  *reinterpret_cast<Tag *>(Shard + Shape.tagOffset()) = {
      Tag::CurrentMagic,      Shape.signature(), Shape.size(),
      /*BaselineDistance=*/0, Tag::Sum,          /*IsFollowed=*/0,
      /*HasRecords=*/1,       Tag::Used};
}

bool isSkeletonIntact(const Layout &Shape, const char *Shard) {
  return SkeletonWalk<false>(Shape, const_cast<char *>(Shard)).run();
}

} // namespace xpgo::runtime
