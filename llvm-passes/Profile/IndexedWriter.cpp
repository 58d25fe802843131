//===- IndexedWriter.cpp - Write a .profdata ------------------------------===//
//
// The file is a header, summaries, and a hash table of names: first its chains,
// then its buckets. LLVM's writer would need a second copy of every record, in
// tables that take 4 KB for each name with more than two.
//
//===----------------------------------------------------------------------===//

#include "Profile/IndexedWriter.h"
#include "Profile/CountSolver.h"
#include "Profile/FormatCheck.h"
#include "Profile/IndexedFormat.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ProfileData/ProfileCommon.h"
#include "llvm/Support/SmallVectorMemoryBuffer.h"

using namespace llvm;

namespace xpgo {

namespace {

class IndexedWriter {
public:
  explicit IndexedWriter(HashAliases AliasesOf) : AliasesOf(AliasesOf) {}

  std::unique_ptr<MemoryBuffer> write(FunctionTable &Table) {
    using namespace IndexedInstrProf;
    std::vector<FunctionSum *> Functions;
    for (FunctionSum &Function : Table.functions())
      if (!Function.Records.empty())
        Functions.push_back(&Function);
    for (FunctionSum *Function : Functions)
      prepare(Function->Records);

    put(Magic);
    put(OwnIndexedVersion | flagsOf(Table.kind()));
    put(uint64_t{0});
    put(static_cast<uint64_t>(HashType));
    size_t TablePlace = reserve();
    reserve(); // No memory profile.
    size_t BuildIdsPlace = reserve();
    reserve(); // No temporal profile.
    size_t VTableNamesPlace = reserve();
    putSummary(*FirstRound.getSummary());
    if (static_cast<bool>(Table.kind() & InstrProfKind::ContextSensitive))
      putSummary(*SecondRound.getSummary());

    std::vector<uint64_t> Buckets = putChains(Functions);
    Bytes.resize(alignTo(Bytes.size(), 8));
    patch(TablePlace, Bytes.size());
    put<uint64_t>(Buckets.size());
    put<uint64_t>(Functions.size());
    for (uint64_t Chain : Buckets)
      put(Chain);
    // Both are empty.
    patch(BuildIdsPlace, reserve());
    patch(VTableNamesPlace, reserve());
    return std::make_unique<SmallVectorMemoryBuffer>(std::move(Bytes));
  }

private:
  template <typename Number> void put(Number Value) {
    Bytes.resize_for_overwrite(Bytes.size() + sizeof(Value));
    patch<Number>(Bytes.size() - sizeof(Value), Value);
  }
  template <typename Number = uint64_t>
  void patch(size_t Place, std::common_type_t<Number> Value) {
    support::endian::write(&Bytes[Place], Value, endianness::little);
  }
  size_t reserve() {
    put(uint64_t{0});
    return Bytes.size() - sizeof(uint64_t);
  }

  void prepare(std::vector<NamedInstrProfRecord> &Records) {
    sort(Records, [](const auto &Left, const auto &Right) {
      return Left.Hash < Right.Hash;
    });
    for (NamedInstrProfRecord &Record : Records) {
      // Possible counts must not add up to one that readers refuse.
      if (Record.getCountPseudoKind() == InstrProfRecord::NotPseudo)
        for (uint64_t &Count : Record.Counts)
          Count = std::min(Count, MaxCount);
      (NamedInstrProfRecord::hasCSFlagInHash(Record.Hash) ? SecondRound
                                                          : FirstRound)
          .addRecord(Record);
    }
  }

  void putSummary(ProfileSummary &Summary) {
    const SummaryEntryVector &Cutoffs = Summary.getDetailedSummary();
    for (uint64_t Field : std::initializer_list<uint64_t>{
             IndexedInstrProf::Summary::NumKinds, Cutoffs.size(),
             Summary.getNumFunctions(), Summary.getNumCounts(),
             Summary.getMaxFunctionCount(), Summary.getMaxCount(),
             Summary.getMaxInternalCount(), Summary.getTotalCount()})
      put(Field);
    for (const ProfileSummaryEntry &Entry : Cutoffs)
      for (uint64_t Field :
           {uint64_t{Entry.Cutoff}, Entry.MinCount, Entry.NumCounts})
        put(Field);
  }

  /// Returns where each bucket's chain starts, or 0.
  std::vector<uint64_t> putChains(ArrayRef<FunctionSum *> Functions) {
    std::vector<uint64_t> Buckets(NextPowerOf2(Functions.size()));
    std::vector<std::tuple<uint64_t, uint64_t, const FunctionSum *>> Order;
    for (const FunctionSum *Function : Functions)
      Order.emplace_back(Function->NameHash & (Buckets.size() - 1),
                         Function->NameHash, Function);
    std::sort(Order.begin(), Order.end());
    uint16_t Length = 0;
    for (auto [Bucket, NameHash, Function] : Order) {
      if (!Buckets[Bucket]) {
        Buckets[Bucket] = Bytes.size();
        put(Length = 0);
      }
      patch<uint16_t>(Buckets[Bucket], ++Length);
      put(NameHash);
      put<uint64_t>(Function->Name.size());
      size_t SizePlace = reserve();
      append_range(Bytes, Function->Name);
      size_t Start = Bytes.size();
      for (const NamedInstrProfRecord &Record : Function->Records)
        putRecord(Record, Record.Hash);
      if (AliasesOf)
        for (const NamedInstrProfRecord &Record : Function->Records)
          for (uint64_t Alias : AliasesOf(Record))
            putRecord(Record, Alias);
      patch(SizePlace, Bytes.size() - Start);
    }
    return Buckets;
  }

  void putRecord(const NamedInstrProfRecord &Record, uint64_t Hash) {
    put(Hash);
    put<uint64_t>(Record.Counts.size());
    for (uint64_t Count : Record.Counts)
      put(Count);
    putBitmap(Record.BitmapBytes);

    size_t Start = Bytes.size();
    put(uint32_t{0});
    put(Record.getNumValueKinds());
    for (uint32_t Kind = IPVK_First; Kind <= IPVK_Last; ++Kind)
      if (Record.getNumValueSites(Kind))
        putSites(Record, Kind);
    patch<uint32_t>(Start, Bytes.size() - Start);
  }

  void putBitmap(ArrayRef<uint8_t> Bitmap) {
    put<uint64_t>(Bitmap.size());
    if (OwnIndexedVersion < since::PackedBitmaps) {
      for (uint64_t Byte : Bitmap)
        put(Byte);
      return;
    }
    append_range(Bytes, Bitmap);
    Bytes.append(-Bitmap.size() % 8, 0);
    put(uint64_t{0}); // The size of a GPU's bitmap.
  }

  void putSites(const InstrProfRecord &Record, uint32_t Kind) {
    uint32_t NumSites = Record.getNumValueSites(Kind);
    put(Kind);
    put(NumSites);
    size_t Lengths = Bytes.size();
    Bytes.resize(Lengths + alignTo(NumSites, 8));
    for (uint32_t Site : seq(NumSites)) {
      SmallVector<InstrProfValueData, 32> Values(
          Record.getValueArrayForSite(Kind, Site));
      sort(Values, [](InstrProfValueData Left, InstrProfValueData Right) {
        return std::pair(Right.Count, Left.Value) <
               std::pair(Left.Count, Right.Value);
      });
      Values.truncate(
          std::min<size_t>(Values.size(), INSTR_PROF_MAX_NUM_VAL_PER_SITE));
      patch<uint8_t>(Lengths + Site, Values.size());
      for (auto [Value, Count] : Values) {
        put(Value);
        put(std::min(Count, MaxCount));
      }
    }
  }

  HashAliases AliasesOf;
  SmallVector<char, 0> Bytes;
  InstrProfSummaryBuilder FirstRound{ProfileSummaryBuilder::DefaultCutoffs};
  InstrProfSummaryBuilder SecondRound{ProfileSummaryBuilder::DefaultCutoffs};
};

} // namespace

std::unique_ptr<MemoryBuffer> writeIndexedProfile(FunctionTable &Table,
                                                  HashAliases AliasesOf) {
  return IndexedWriter(AliasesOf).write(Table);
}

} // namespace xpgo
