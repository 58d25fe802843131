//===- RawLayout.cpp - Where a raw profile keeps each record's counts -----===//

#include "Profile/RawLayout.h"
#include "Profile/RawValueData.h"
#include "Profile/RecordCheck.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace xpgo {

static uint64_t readPointer(ByteReader &In, const RawPiece &Piece) {
  return Piece.PointerSize == 8 ? In.read() : In.read<uint32_t>();
}

StoredRecord::StoredRecord(const RawPiece &Piece, const PieceImage &Image,
                           uint64_t Offset) {
  ByteReader In = Image.at(Offset);
  NameHash = In.read();
  Hash = In.read();
  CounterPtr = readPointer(In, Piece);
  if (Piece.Header.hasUniformCounters())
    readPointer(In, Piece);
  for (uint64_t *Field : {&BitmapPtr, &Id, &Values})
    *Field = readPointer(In, Piece);
  NumCounters = In.read<uint32_t>();
  for (uint32_t &NumSites : Sites)
    NumSites = In.read<uint16_t>();
  In.take(-In.position() % 4);
  NumBitmapBytes = In.read<uint32_t>();
}

namespace {

/// The places that records claim in one section, in bytes from its start.
class Claims {
public:
  explicit Claims(uint64_t Size) : Size(Size) {}

  bool fits(int64_t Place, uint64_t Length) {
    Lowest = std::min<__int128>(Lowest, Place);
    Highest = std::max(Highest, __int128{Place} + Length);
    return Place >= 0 && __int128{Place} + Length <= Size;
  }
  /// Then it is the header that is wrong, and no record can be believed.
  bool wouldAllFitIfShifted() const {
    return (Lowest < 0 || Highest > Size) && Highest - Lowest <= Size;
  }

private:
  __int128 Size, Lowest = INT64_MAX, Highest = INT64_MIN;
};

class LayoutReader {
public:
  LayoutReader(RawLayout &Layout, const PieceImage &Image, FunctionTable &Table,
               Damage &Found)
      : Layout(Layout), Piece(Layout.Piece), Header(Piece.Header), Image(Image),
        Table(Table), Found(Found),
        CounterClaims(Header.NumCounters * Piece.counterSize()),
        BitmapClaims(Header.NumBitmapBytes) {}

  Error read() {
    if (!buildIdsAreSound(Image.at(Header.storedSize(), Header.BinaryIdsSize)))
      return corrupt("build ID");
    if (Piece.Sections.Values % 8 ||
        Piece.Sections.Records + Piece.recordSize() * (Header.NumData - 1) >
            Image.filled().back().second)
      return corrupt("header");
    // Without a tag, only sound names show that the header's sizes are right.
    if (!Piece.isXpgos() && !readNames())
      return corrupt("list of names");

    for (uint64_t Index : seq(Header.NumData))
      readRecord(Index);
    if (CounterClaims.wouldAllFitIfShifted() ||
        BitmapClaims.wouldAllFitIfShifted())
      return corrupt("header");
    checkOverlaps();
    readValues();
    readVTables();
    erase_if(Layout.Records, [&](const RawRecord &Record) {
      return !Record.Function || LeftOut.contains(Record.Function);
    });
    return Error::success();
  }

private:
  void note(Error Reason) {
    Layout.Damaged.push_back(nullptr);
    Found.note(std::move(Reason));
  }

  void leaveOut(const RawRecord &Record, Error Reason) {
    if (!Record.Function)
      return note(std::move(Reason));
    LeftOut.insert(Record.Function);
    if (Piece.Tag.Role == format::Tag::Fingerprints)
      return note(std::move(Reason));
    Layout.Damaged.push_back(Record.Function);
    Found.leaveOutFunction(Record.Function->Name, std::move(Reason));
  }

  bool readNames() {
    HasReadNames = true;
    StringRef Names = Image.bytes(Piece.Sections.Names, Header.NamesSize);
    return forEachName(Names, [&](StringRef Name) {
      if (!Name.empty())
        OwnNames.insert(&Table.insert(Name));
    });
  }

  /// A build's fingerprints bring most names, which a shard then only repeats.
  FunctionSum *functionNamed(uint64_t NameHash) {
    FunctionSum *Function = Table.find(NameHash);
    if (!Piece.isXpgos())
      return OwnNames.contains(Function) ? Function : nullptr;
    if (Function || HasReadNames)
      return Function;
    readNames();
    return Table.find(NameHash);
  }

  void addTarget(const StoredRecord &Stored, const FunctionSum *Function) {
    if (!Stored.Id || isReservedKey(Stored.Id))
      return;
    uint64_t NameHash = Function ? Stored.NameHash : 0;
    auto [Entry, IsNew] = Layout.Targets.try_emplace(Stored.Id, NameHash);
    if (IsNew || Entry->second == NameHash)
      return;
    // A linker may fold functions, so they can share an address but not an ID.
    Entry->second = Piece.isXpgos() ? 0 : std::min(Entry->second, NameHash);
    if (Piece.isXpgos())
      note(corrupt("record"));
  }

  void readRecord(uint64_t Index) {
    uint64_t Distance = Index * Piece.recordSize();
    StoredRecord Stored(Piece, Image, Piece.Sections.Records + Distance);
    if (Piece.isXpgos() && Stored.Hash == format::ForeignRecordHash)
      return Layout.Room.push_back(Piece.Sections.Records + Distance);

    RawRecord Record;
    Record.Function = functionNamed(Stored.NameHash);
    Record.Hash = Stored.Hash;
    Record.NumCounters = Stored.NumCounters;
    Record.NumBitmapBytes = Stored.NumBitmapBytes;
    addTarget(Stored, Record.Function);
    if (!Record.Function || !place(Record, Stored, Distance) ||
        !isPossibleHash(Record.Hash, kindOf(Header.Version))) {
      leaveOut(Record, Piece.IsCut && !Record.Function ? cutShort()
                                                       : corrupt("record"));
      Record = {};
    }
    if (Stored.Sites != SiteCounts{}) {
      WantedSites.push_back(Stored.Sites);
      SiteOwners.push_back(Layout.Records.size());
    } else if (!Record.Function) {
      return;
    }
    Layout.Records.push_back(Record);
  }

  /// Stored places are relative to the record, which is \p Distance from the
  /// first.
  bool place(RawRecord &Record, const StoredRecord &Stored, uint64_t Distance) {
    auto PlaceOf = [&](uint64_t Pointer, uint64_t Delta) {
      return SignExtend64(Pointer + Distance - Delta, 8 * Piece.PointerSize);
    };
    int64_t Place = PlaceOf(Stored.CounterPtr, Header.CountersDelta);
    uint64_t Size = Stored.NumCounters * Piece.counterSize();
    if (!Size || !CounterClaims.fits(Place, Size) ||
        Place % Piece.counterSize())
      return false;
    // The records that xpgo adds share the last counter.
    if (!Piece.isXpgos() || Size != 8 ||
        static_cast<uint64_t>(Place) / 8 + 1 != Header.NumCounters) {
      Record.Counters = Piece.Sections.Counters + Place;
      Record.End = Record.Counters + Size;
    }
    if (Header.Version & VARIANT_MASK_TEMPORAL_PROF && Record.Counters) {
      // The first eight bytes are a time.
      if (Size <= 8)
        return false;
      Record.Counters += 8;
      Record.NumCounters -= 8 / Piece.counterSize();
    }
    if (!Stored.NumBitmapBytes)
      return true;
    Place = PlaceOf(Stored.BitmapPtr, Header.BitmapDelta);
    Record.Bitmap = Piece.Sections.Bitmaps + Place;
    Record.End = Record.Bitmap + Stored.NumBitmapBytes;
    return BitmapClaims.fits(Place, Stored.NumBitmapBytes);
  }

  /// Either of two records that overlap may be the wrong one.
  void checkOverlaps() {
    std::vector<std::tuple<uint64_t, uint32_t, const RawRecord *>> Used;
    for (const RawRecord &Record : Layout.Records)
      if (Record.Counters)
        Used.emplace_back(Record.Counters, Record.NumCounters, &Record);
    if (!is_sorted(Used))
      sort(Used);
    const RawRecord *Earlier = nullptr;
    for (auto [Begin, Count, Later] : Used) {
      // Weak definitions of a function share the counters of the one that won.
      if (Earlier && Earlier->Counters == Begin)
        continue;
      if (Earlier &&
          Earlier->Counters + Earlier->NumCounters * Piece.counterSize() >
              Begin)
        for (const RawRecord *Record : {Earlier, Later})
          leaveOut(*Record, corrupt("record"));
      Earlier = Later;
    }
  }

  void readValues() {
    RawValueData Data =
        readValueData(Image, Piece.Sections.Values, WantedSites);
    Layout.Sites = std::move(Data.Sites);
    for (auto [Owner, Wanted, Block] :
         zip(SiteOwners, WantedSites, Data.Blocks)) {
      RawRecord &Record = Layout.Records[Owner];
      Record.FirstSite = Block.FirstSite;
      Record.NumSites = Block.NumSites;
      Record.End = Block.End;
      if (Record.Function && (Block.Counts != Wanted || !readSites(Record)))
        leaveOut(Record, Piece.IsCut || Data.IsCut ? cutShort()
                                                   : corrupt("value profile"));
    }
    if (Data.HasStrayBlocks)
      note(corrupt("record"));
    if (Piece.DataSize <= Data.End)
      return;
    Layout.Damaged.push_back(nullptr);
    Found.leaveOutBytes(Piece.Size - Data.End, corrupt("header"));
  }

  bool readSites(const RawRecord &Record) {
    for (uint32_t Index : seq(Record.NumSites)) {
      RawSite &Site = Layout.Sites[Record.FirstSite + Index];
      if (Site.Kind != IPVK_MemOPSize) {
        if (Piece.isXpgos() &&
            (Record.isLeakRecord() || Site.Kind != IPVK_IndirectCallTarget ||
             Site.NumPairs * sizeof(format::Pair) != sizeof(format::CallSite)))
          return false;
        continue;
      }
      SmallVector<uint64_t, format::SizeSite::NumRanges> Keys;
      for (uint64_t Pair : seq<uint64_t>(Site.NumPairs))
        Keys.push_back(Image.word(Site.Pairs + Pair * sizeof(format::Pair)));
      if (!(Record.isLeakRecord() ? areLeakKeys(Keys, Index) : areSizes(Keys)))
        return false;
      Site.FirstKey = Layout.Keys.size();
      append_range(Layout.Keys, Keys);
    }
    return true;
  }

  /// Stock Clang lists the ranges that it saw, and xpgo all of them, in order.
  bool areSizes(ArrayRef<uint64_t> Sizes) const {
    ArrayRef Ranges = format::SizeSite::RangeStart;
    if (Piece.isXpgos())
      return equal(Sizes, Ranges);
    return all_of(Sizes,
                  [&](uint64_t Size) { return is_contained(Ranges, Size); });
  }

  void readVTables() {
    for (uint64_t Index : seq(Header.NumVTables)) {
      ByteReader In =
          Image.at(Piece.Sections.VTables + Index * Piece.vtableSize());
      uint64_t NameHash = In.read();
      uint64_t Start = readPointer(In, Piece);
      uint64_t Size = In.read<uint32_t>();
      if (!Size)
        break;
      if (!isReservedKey(NameHash))
        Layout.VTables[Start + Size] = {Start, NameHash};
    }
  }

  RawLayout &Layout;
  const RawPiece &Piece;
  const RawHeader &Header;
  const PieceImage &Image;
  FunctionTable &Table;
  Damage &Found;

  Claims CounterClaims, BitmapClaims;
  bool HasReadNames = false;
  DenseSet<const FunctionSum *> OwnNames, LeftOut;
  std::vector<SiteCounts> WantedSites;
  std::vector<uint32_t> SiteOwners;
};

} // namespace

Expected<RawLayout> RawLayout::read(const RawPiece &Piece,
                                    const PieceImage &Image,
                                    FunctionTable &Table, Damage &Found) {
  if (Image.filled().empty())
    return cutShort();
  RawLayout Layout;
  Layout.Piece = Piece;
  if (Error Problem = LayoutReader(Layout, Image, Table, Found).read())
    return Problem;
  Layout.RecordsHash = Layout.hashRecords(Image);
  return Layout;
}

/// The room comes last, and differs from shard to shard.
uint64_t RawLayout::hashRecords(const PieceImage &Image) const {
  return xxh3_64bits(
      Image.bytes(Piece.Sections.Records,
                  (Piece.Header.NumData - Room.size()) * Piece.recordSize()));
}

bool RawLayout::describes(const RawPiece &Other,
                          const PieceImage &Image) const {
  return Other.Order == Piece.Order &&
         !std::memcmp(&Other.Header, &Piece.Header, sizeof(RawHeader)) &&
         hashRecords(Image) == RecordsHash;
}

void RawLayout::indexSpans() {
  for (auto [Index, Record] : enumerate(Records)) {
    auto Add = [&, Number = Index](uint64_t Begin, uint64_t Size) {
      if (Begin && Size)
        Spans.push_back({Begin, Begin + Size, static_cast<uint32_t>(Number)});
    };
    Add(Record.Counters, Record.NumCounters * Piece.counterSize());
    Add(Record.Bitmap, Record.NumBitmapBytes);
    for (const RawSite &Site : sitesOf(Record))
      Add(Site.Pairs, Site.NumPairs * sizeof(format::Pair));
  }
  stable_sort(Spans, [](const Span &Left, const Span &Right) {
    return Left.Begin < Right.Begin;
  });
  // Weak definitions overlap, and a search needs the ends in order too.
  uint64_t End = 0;
  for (Span &Each : Spans)
    Each.End = End = std::max(End, Each.End);
}

std::vector<uint32_t> RawLayout::recordsTouchedIn(const PieceImage &Image) {
  if (Spans.empty())
    indexSpans();
  BitVector Touched(Records.size());
  for (PieceImage::Range Filled : Image.filled())
    for (auto Next = partition_point(
             Spans, [&](const Span &Each) { return Each.End <= Filled.first; });
         Next != Spans.end() && Next->Begin < Filled.second; ++Next)
      Touched.set(Next->Record);
  return {Touched.set_bits_begin(), Touched.set_bits_end()};
}

} // namespace xpgo
