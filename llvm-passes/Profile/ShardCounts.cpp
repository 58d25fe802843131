//===- ShardCounts.cpp - Add up one piece's counts ------------------------===//

#include "Profile/ShardCounts.h"
#include "Profile/CountSolver.h"
#include "Profile/RecordCheck.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"
#include <numeric>

using namespace llvm;
using xpgo::format::Pair;

namespace xpgo {

namespace {

class ShardReader {
public:
  ShardReader(const Shard &Counts, const RawLayout &Layout,
              FunctionTable &Table, Damage &Found)
      : Image(Counts.Image), Baseline(Counts.Baseline), Layout(Layout),
        Table(Table), Found(Found),
        Available(Baseline ? std::min(Image.size(), Baseline->size())
                           : Image.size()) {}

  bool isCut() const { return Available < Layout.Piece.Size; }

  void add(ArrayRef<uint32_t> Indices, WithZeros Zeros) {
    // A function's records only make sense together, so all are read first.
    std::vector<std::pair<FunctionSum *, NamedInstrProfRecord>> Read;
    DenseSet<const FunctionSum *> Damaged;
    Read.reserve(Indices.size());
    for (uint32_t Index : Indices) {
      const RawRecord &Record = Layout.Records[Index];
      if (Error Problem = readNumbers(Record)) {
        Damaged.insert(Record.Function);
        leaveOut(*Record.Function, std::move(Problem));
      } else if (HasCounts ||
                 (Zeros == WithZeros::Yes && !Record.isLeakRecord())) {
        Read.emplace_back(Record.Function, makeRecord(Record));
      }
    }
    for (auto &[Function, Record] : Read)
      if (!Damaged.contains(Function))
        Table.add(*Function, std::move(Record));
  }

private:
  void leaveOut(FunctionSum &Function, Error Reason) {
    if (Layout.Piece.Tag.Role == format::Tag::Fingerprints)
      return Found.note(std::move(Reason));
    Function.IsDamaged = true;
    Found.leaveOutFunction(Function.Name, std::move(Reason));
  }

  uint64_t countIn(const PieceImage *From, uint64_t Offset) {
    uint64_t Count = From ? From->word(Offset) : 0;
    Largest = std::max(Largest, Count);
    return Count;
  }

  uint64_t growthAt(uint64_t Offset) {
    return format::growth(countIn(&Image, Offset), countIn(Baseline, Offset));
  }

  Error readNumbers(const RawRecord &Record) {
    if (Record.End > Available)
      return cutShort();
    Largest = 0;
    readCounters(Record);
    readBitmap(Record);
    Values.clear();
    SiteEnds.clear();
    for (const RawSite &Site : Layout.sitesOf(Record)) {
      if (Site.Kind == IPVK_MemOPSize)
        readKeyedSite(Site);
      else if (Layout.Piece.isXpgos())
        readCallSite(Site);
      else
        readStockSite(Site);
      SiteEnds.push_back(Values.size());
    }
    auto IsSet = [](uint64_t Number) { return Number != 0; };
    HasCounts =
        !Values.empty() || any_of(Counters, IsSet) || any_of(Bitmap, IsSet);
    return Largest > MaxCount ? impossibleCount(Record.Function->Name, Largest)
                              : Error::success();
  }

  void readCounters(const RawRecord &Record) {
    Counters.assign(Record.NumCounters, 0);
    if (!Record.Counters)
      return;
    // A counter of one byte is cleared when its code runs.
    bool AreBytes = Layout.Piece.counterSize() == 1;
    for (auto [Index, Count] : enumerate(Counters))
      Count = AreBytes ? !Image.bytes(Record.Counters + Index, 1).front()
                       : growthAt(Record.Counters + 8 * Index);
  }

  void readBitmap(const RawRecord &Record) {
    StringRef Bytes = Image.bytes(Record.Bitmap, Record.NumBitmapBytes);
    Bitmap.assign(Bytes.bytes_begin(), Bytes.bytes_end());
    if (Baseline)
      for (auto [Now, Before] :
           zip(Bitmap, Baseline->bytes(Record.Bitmap, Record.NumBitmapBytes)))
        Now &= ~Before;
  }

  /// Keeps each value of the present site once. Unnamed calls stay apart: as
  /// one big entry they would end stock Clang's search for targets to promote.
  void addValue(uint64_t Value, uint64_t Count, bool IsUnnamed) {
    if (!Count)
      return;
    if (!IsUnnamed) {
      for (InstrProfValueData &Kept :
           drop_begin(Values, SiteEnds.empty() ? 0 : SiteEnds.back())) {
        if (Kept.Value == Value) {
          Kept.Count += Count;
          return;
        }
      }
    }
    Values.push_back({Value, Count});
  }

  void addTarget(uint64_t NameHash, uint64_t Count) {
    addValue(NameHash, Count, /*IsUnnamed=*/!NameHash);
  }

  void readKeyedSite(const RawSite &Site) {
    for (uint64_t Index : seq<uint64_t>(Site.NumPairs))
      addValue(Layout.Keys[Site.FirstKey + Index],
               growthAt(Site.Pairs + Index * sizeof(Pair) + sizeof(uint64_t)),
               /*IsUnnamed=*/false);
  }

  Pair pairIn(const PieceImage *From, uint64_t Offset) {
    return {From ? From->word(Offset) : 0,
            countIn(From, Offset + sizeof(uint64_t))};
  }

  format::CallSite callSiteIn(const PieceImage *From, uint64_t Offset) {
    format::CallSite Site;
    for (Pair &Slot : concat<Pair>(Site.Targets, Site.Others)) {
      Slot = pairIn(From, Offset);
      Offset += sizeof(Pair);
    }
    return Site;
  }

  void readCallSite(const RawSite &Site) {
    uint64_t Unnamed = format::forEachNewCall(
        callSiteIn(&Image, Site.Pairs), callSiteIn(Baseline, Site.Pairs),
        [&](uint64_t Id, uint64_t Calls) { addTarget(nameOfId(Id), Calls); });
    addTarget(0, Unnamed - Unnamed / 2);
    addTarget(0, Unnamed / 2);
  }

  void readStockSite(const RawSite &Site) {
    for (uint64_t Index : seq<uint64_t>(Site.NumPairs)) {
      auto [Address, Count] = pairIn(&Image, Site.Pairs + Index * sizeof(Pair));
      uint64_t NameHash = 0;
      if (isReservedKey(Address) ||
          !isUIntN(8 * Layout.Piece.PointerSize, Address))
        Found.note(corrupt("call target"));
      else if (Site.Kind == IPVK_IndirectCallTarget)
        NameHash = Layout.Targets.lookup(Address);
      else if (auto Next = Layout.VTables.upper_bound(Address);
               Next != Layout.VTables.end() && Next->second.first <= Address)
        NameHash = Next->second.second;
      addTarget(NameHash, Count);
    }
  }

  /// The hash of a target's name, or 0.
  uint64_t nameOfId(uint64_t Id) {
    if (Id / format::ForeignIdBit == 1)
      return nameOfForeign(Id);
    if (Id < format::ForeignIdBit)
      if (auto Target = Layout.Targets.find(Id); Target != Layout.Targets.end())
        return Target->second;
    // Version 1 marks a slot this way while it changes hands.
    if (Id != UINT32_MAX)
      Found.note(corrupt("call target"));
    return 0;
  }

  uint64_t nameOfForeign(uint64_t Id) {
    if (!std::exchange(HasReadRoom, true))
      readRoom();
    FunctionSum *Target = Foreign.lookup(Id);
    if (!Target)
      return 0;
    // The text format can only spell a target that has a record.
    if (Target->Records.empty())
      Table.add(*Target, {Target->Name, format::ForeignRecordHash, {0}});
    return Target->NameHash;
  }

  void readRoom() {
    for (uint64_t Offset : Layout.Room) {
      StoredRecord Stored(Layout.Piece, Image, Offset);
      if (!Stored.Id)
        continue;
      StringRef Name = Image.bytes(Stored.Values, Stored.BitmapPtr);
      if (!Name.empty() && !Name.contains('\0') &&
          IndexedInstrProf::ComputeHash(Name) == Stored.NameHash &&
          Stored.Id ==
              format::ForeignIdBit + Stored.NameHash % format::ForeignIdBit)
        Foreign[Stored.Id] = &Table.insert(Name);
      else
        Found.note(isCut() ? cutShort() : corrupt("call target"));
    }
  }

  NamedInstrProfRecord makeRecord(const RawRecord &Record) const {
    NamedInstrProfRecord Made({}, Record.Hash, Counters, Bitmap);
    SiteCounts Next = {};
    size_t Begin = 0;
    for (auto [Site, End] : zip(Layout.sitesOf(Record), SiteEnds)) {
      Made.addValueData(Site.Kind, Next[Site.Kind]++,
                        ArrayRef(Values).slice(Begin, End - Begin), nullptr);
      Begin = End;
    }
    return Made;
  }

  const PieceImage &Image;
  const PieceImage *Baseline;
  const RawLayout &Layout;
  FunctionTable &Table;
  Damage &Found;
  uint64_t Available;

  bool HasReadRoom = false;
  DenseMap<uint64_t, FunctionSum *> Foreign;

  // The numbers of the record that was read last.
  std::vector<uint64_t> Counters;
  std::vector<uint8_t> Bitmap;
  std::vector<InstrProfValueData> Values;
  std::vector<size_t> SiteEnds; ///< In Values.
  uint64_t Largest = 0;
  bool HasCounts = false;
};

} // namespace

void addShardCounts(const Shard &Counts, RawLayout &Layout, WithZeros Zeros,
                    FunctionTable &Table, Damage &Found) {
  ShardReader Reader(Counts, Layout, Table, Found);
  if (Zeros == WithZeros::No && !Reader.isCut() &&
      Layout.Piece.counterSize() != 1)
    return Reader.add(Layout.recordsTouchedIn(Counts.Image), Zeros);
  std::vector<uint32_t> All(Layout.Records.size());
  std::iota(All.begin(), All.end(), 0);
  Reader.add(All, Zeros);
}

} // namespace xpgo
