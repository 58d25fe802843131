#include "PieceMutation.h"
#include "Profile/IndexedProfile.h"
#include "Profile/ProfileSum.h"
#include "llvm/ADT/Sequence.h"
#include <sys/resource.h>

using namespace llvm;

namespace xpgo {
namespace {

/// Each counter by its function's name and hash, and its index.
using Counts = std::map<std::tuple<std::string, uint64_t, size_t>, uint64_t>;

/// Empty if the pieces contradict each other, in their kind or in a record's size. The reader cannot
/// tell which of them is right, and says so.
Expected<std::optional<Counts>> countsOf(StringRef Bytes) {
  SparseFile File(MemoryBuffer::getMemBuffer(Bytes, "", /*RequiresNullTerminator=*/false));
  ProfileSum Sum;
  Sum.addFile(File).report("file", Bytes.size(), [](const Twine &) {});
  if (!Sum.hasCounts())
    return Counts();
  bool Clashes = false;
  auto Merged = expectedToOptional(Sum.write([&](const Twine &) { Clashes = true; }));
  if (!Merged || Clashes)
    return std::nullopt;
  auto Profile = IndexedProfile::open(std::move(*Merged));
  if (!Profile)
    return Profile.takeError();
  Counts Found;
  for (StringRef Name : Profile->names())
    for (const NamedInstrProfRecord &Record : Profile->records(Name))
      for (auto [Index, Count] : enumerate(Record.Counts))
        if (Count)
          Found[{Name.str(), Record.Hash, Index}] = Count;
  return Found;
}

struct Victim {
  size_t Begin, End;
  std::vector<size_t> Words; ///< Those that are not zero, and their neighbours.
  Counts Survivors;
};

Victim describe(StringRef Bytes, size_t Begin, size_t End, ArrayRef<RawPiece> Pieces) {
  Victim Piece{Begin, End, {}, {}};
  for (size_t Word = Begin; Word + 8 <= End; Word += 8)
    if (!Bytes.substr(Word, 16).ltrim('\0').empty())
      Piece.Words.push_back(Word);

  bool HasRecords = any_of(Pieces, [&](const RawPiece &Each) {
    return Each.Offset == Begin && !Each.isCovered() && Each.Tag.Role != format::Tag::Fingerprints;
  });
  std::string Rest = Bytes.str();
  std::fill(&Rest[Begin], &Rest[End], 0);
  for (const RawPiece &Each : Pieces)
    if (HasRecords && Each.isCovered())
      std::fill_n(&Rest[Each.Offset], Each.Size, 0);
  Piece.Survivors = *cantFail(countsOf(Rest));
  return Piece;
}

void mutate(Random &Dice, std::string &Bytes, const Victim &Piece) {
  auto AnyWord = [&] { return Piece.Words[Dice.below(Piece.Words.size())]; };
  size_t At = AnyWord();
  auto Order = Dice.below(2) ? endianness::little : endianness::big;
  uint64_t Old = support::endian::read64(&Bytes[At], Order);
  auto Set = [&](uint64_t Word) { support::endian::write64(&Bytes[At], Word, Order); };
  switch (Dice.below(7)) {
  case 0:
    return Set(Old ^ uint64_t{1} << Dice.below(64));
  case 1:
    return Set(Old + (Dice.below(17) - 8) * (uint64_t{1} << 3 * Dice.below(5)));
  case 2:
    return Set(Dice.below(2) ? 0 : UINT64_MAX >> Dice.below(64));
  case 3:
    return Set(support::endian::read64(&Bytes[AnyWord()], Order));
  case 4:
    Bytes[At + Dice.below(8)] = static_cast<char>(Dice.below(256));
    return;
  case 5:
    std::fill_n(&Bytes[At], Dice.below(Piece.End - At), 0);
    return;
  default:
    for (size_t Offset : seq(At, std::min(Piece.End, At + Dice.below(64))))
      Bytes[Offset] = static_cast<char>(Dice.below(256));
  }
}

uint64_t peakMemory() {
  rusage Usage;
  getrusage(RUSAGE_SELF, &Usage);
  return uint64_t{1024} * Usage.ru_maxrss;
}

} // namespace

Error mutatePieces(Random &Dice, StringRef Bytes, uint64_t Rounds) {
  constexpr uint64_t MaxGrowth = 64 << 20;
  uint64_t MemoryBefore = peakMemory();
  SparseFile File(MemoryBuffer::getMemBufferCopy(Bytes));
  RawFile Sound = findRawPieces(File);
  if (!Sound.Found.empty())
    return createStringError(Sound.Found.firstReason());
  std::vector<Victim> Victims;
  for (size_t Begin = 0, End = 8; Begin < Bytes.size(); End += 8)
    if (End >= Bytes.size() || formatOf(Bytes.substr(End)) == ProfileFormat::Raw)
      Victims.push_back(describe(Bytes, std::exchange(Begin, End), End, Sound.Pieces));

  for (uint64_t Round : seq(Rounds)) {
    const Victim &Piece = Victims[Dice.below(Victims.size())];
    std::string Changed = Bytes.str();
    for (uint64_t Left = 1 + Dice.below(3); Left; --Left)
      mutate(Dice, Changed, Piece);
    // As when a cut file and a sound one are joined. That moves a later baseline.
    bool IsCut = !Dice.below(8) && none_of(Sound.Pieces, [&](const RawPiece &Each) {
      auto Ends = std::minmax({Each.Offset, Each.Offset + Each.Tag.BaselineDistance});
      return Ends.first < Piece.Begin && Piece.Begin < Ends.second;
    });
    if (size_t At = Piece.Begin + Dice.below(Piece.End - Piece.Begin); IsCut)
      Changed.erase(At, Piece.End - At);

    auto Failure = [&](const Twine &What) {
      return createStringError("in round " + Twine(Round) + ", damage to the piece at " +
                               Twine(Piece.Begin) + " " + What);
    };
    auto Found = countsOf(Changed);
    if (!Found)
      return Failure("gives a sum that is refused: " + toString(Found.takeError()));
    for (const auto &[Counter, Count] : Piece.Survivors)
      if (*Found && (**Found)[Counter] < Count)
        return Failure("costs other pieces' counts of " + std::get<0>(Counter));
    if (!LLVM_ADDRESS_SANITIZER_BUILD && peakMemory() > MemoryBefore + MaxGrowth)
      return Failure("takes too much memory");
  }
  return Error::success();
}

} // namespace xpgo
