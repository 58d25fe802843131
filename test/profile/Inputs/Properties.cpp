// usage: xpgo-properties solve|balance|transfer|fingerprints
//        xpgo-properties damage|notice-words|survive-words PROFILE...
//        xpgo-properties mutate-pieces ROUNDS PROFILE...

#include "PieceMutation.h"
#include "Profile/Adjacency.h"
#include "Profile/ByteReader.h"
#include "Profile/FlowBalance.h"
#include "Profile/FormatCheck.h"
#include "Profile/IndexedProfile.h"
#include "Profile/ProfileSum.h"
#include "Profile/ProfileTransfer.h"
#include "RandomFunction.h"
#include "llvm/ADT/Sequence.h"

using namespace llvm;
using namespace xpgo;

static void require(bool Holds, const Twine &Claim) {
  if (!Holds)
    ExitOnError("property failed: ")(createStringError(Claim));
}

static void requireConserved(const FlowGraph &Graph, const FlowCounts &Counts) {
  std::vector<__int128> Surplus(Graph.NumBlocks + 1);
  for (auto [Edge, Count] : zip_equal(Graph.Edges, Counts.Edges)) {
    Surplus[Edge.Source] -= Count;
    Surplus[Edge.Dest] += Count;
  }
  require(all_of(Surplus, [](__int128 Left) { return Left == 0; }), "flow is conserved");
}

static uint64_t distance(uint64_t Left, uint64_t Right) {
  return std::max(Left, Right) - std::min(Left, Right);
}

static void solve(Random &Dice) {
  RandomFunction F(Dice, 1 + Dice.below(60), /*Leaky=*/true);
  FlowCounts Solved = solveCounts(F.Print.Graph, F.Counters, F.Leaks);
  require(Solved.AddsUp && Solved.Edges == F.Truth.Edges && Solved.Entered == F.Truth.Entered &&
              Solved.Finished == F.Truth.Finished,
          "the solver recovers the walks' counts");
}

static void balance(Random &Dice) {
  RandomFunction F(Dice, 1 + Dice.below(60), /*Leaky=*/false);
  const FlowGraph &Graph = F.Print.Graph;
  std::vector<EdgeEstimate> Estimates;
  Estimates.reserve(Graph.Edges.size());
  for (uint64_t Count : F.Truth.Edges)
    Estimates.push_back({Count, true});
  require(balanceFlow(Graph, Estimates).Edges == F.Truth.Edges, "true counts are not changed");

  EdgeEstimate &Wrong = Estimates[Dice.below(Estimates.size())];
  uint64_t Error = Dice.below(10);
  Wrong.Count += Error;
  FlowCounts Mended = balanceFlow(Graph, Estimates);
  requireConserved(Graph, Mended);
  for (auto [Count, Estimate] : zip(Mended.Edges, Estimates))
    require(distance(Count, Estimate.Count) <= Error, "a small error makes small changes");

  for (uint64_t &Counter : F.Counters)
    Counter = Dice.below(uint64_t{1} << Dice.below(48));
  FlowCounts Solved = solveCounts(Graph, F.Counters, {});
  requireConserved(Graph, Solved.AddsUp ? Solved : repairCounts(Graph, Solved));
}

struct Accuracy {
  uint64_t Blocks = 0;
  uint64_t Right = 0;
};

static FlowCounts carry(const RandomFunction &F, const Fingerprint &To) {
  FunctionProfile Profile{F.Truth, {}, {}};
  return ProfileTransfer(F.Print, To)
      .apply(Profile, std::vector<double>(To.Graph.Edges.size(), 1))
      .Counts;
}

static void transfer(Random &Dice, Accuracy &Score) {
  RandomFunction F(Dice, 1 + Dice.below(200), /*Leaky=*/false);
  require(carry(F, F.Print).Edges == F.Truth.Edges, "an exact profile comes back unchanged");

  std::vector<uint32_t> Origins;
  Fingerprint Edited = F.edited(Dice, 1 + Dice.below(5), Origins);
  FlowCounts Counts = carry(F, Edited);
  requireConserved(Edited.Graph, Counts);
  for (auto [Count, Origin] : zip(Counts.Entered, Origins)) {
    Score.Blocks += Origin != NoBlock;
    Score.Right += Origin != NoBlock && Count == F.Truth.Entered[Origin];
  }

  RandomFunction Unrelated(Dice, 1 + Dice.below(200), /*Leaky=*/false);
  requireConserved(Unrelated.Print.Graph, carry(F, Unrelated.Print));
}

static std::string damaged(Random &Dice, std::string Bytes) {
  for (uint64_t Left = 1 + Dice.below(3); Left; --Left) {
    // Raw profiles are mostly padding, so aim near bytes that say something.
    size_t Near = Bytes.find_first_not_of('\0', Dice.below(Bytes.size())) + Dice.below(8);
    Bytes[Near % Bytes.size()] = static_cast<char>(Dice.below(4) ? Dice.below(256) : 0xff);
  }
  return Bytes;
}

static void fingerprints(Random &Dice) {
  RandomFunction F(Dice, 1 + Dice.below(60), /*Leaky=*/false);
  std::string Bytes = F.Print.encode();
  Fingerprint Back = ExitOnError("decoding: ")(Fingerprint::decode(Bytes));
  require(Back.Blocks == F.Print.Blocks && Back.Graph.hasSameShape(F.Print.Graph) &&
              Back.Graph.hasSameCounters(F.Print.Graph),
          "a fingerprint decodes to what was encoded");
  require(errorToBool(Fingerprint::decode(Bytes.substr(0, Dice.below(Bytes.size()))).takeError()),
          "a cut fingerprint is refused");

  // Whatever decodes, checksum aside, must be safe to use.
  for (unsigned Try = 0; Try < 30; ++Try) {
    auto Print = expectedToOptional(Fingerprint::decode(damaged(Dice, Bytes)));
    if (!Print || Print->Graph.numCounters() > 1000)
      continue;
    NamedInstrProfRecord Record("f", 1, std::vector<uint64_t>(Print->Graph.numCounters(), 7));
    if (Record.Counts.empty())
      continue;
    FunctionProfile Solved = *solveProfile(Record, 1, Print->Graph);
    ProfileTransfer(*Print, F.Print)
        .apply(Solved, std::vector<double>(F.Print.Graph.Edges.size(), 1));
  }
}

/// The merged profile, and whether anything was said.
static std::pair<std::string, bool> merge(StringRef Bytes) {
  SparseFile File(MemoryBuffer::getMemBufferCopy(Bytes));
  ProfileSum Sum;
  bool Complained = !Sum.addFile(File).empty() || Sum.empty();
  auto Merged = expectedToOptional(Sum.write([&](const Twine &) { Complained = true; }));
  return {Merged ? (*Merged)->getBuffer().str() : "", Complained || !Merged};
}

static std::string contentsOf(StringRef Path) {
  return ExitOnError()(errorOrToExpected(MemoryBuffer::getFile(Path)))->getBuffer().str();
}

static void damage(Random &Dice, StringRef Path) {
  std::string Bytes = contentsOf(Path);
  auto [Whole, Complained] = merge(Bytes);
  require(!Complained, "'" + Path + "' is sound");
  for (size_t Size : seq(Bytes.size())) {
    // A cut between two text records leaves a sound file.
    auto [Part, Noticed] = merge(Bytes.substr(0, Size));
    require(Noticed || Part == Whole || formatOf(Bytes) == ProfileFormat::Other,
            "a cut of '" + Path + "' at " + Twine(Size) + " is noticed");
  }
  for (unsigned Try = 0; Try < 3000; ++Try)
    merge(damaged(Dice, Bytes));
}

/// All that a compiler could learn from a file, or nothing if it would be warned.
static std::optional<std::string> meaningOf(StringRef Bytes) {
  auto [Merged, Complained] = merge(Bytes);
  if (Complained)
    return std::nullopt;
  // An indexed file is used as it is, with its own summary.
  IndexedProfile Profile = cantFail(IndexedProfile::open(
      MemoryBuffer::getMemBufferCopy(formatOf(Bytes) == ProfileFormat::Indexed ? Bytes : Merged)));
  if (Profile.is(InstrProfKind::IRInstrumentation))
    for (StringRef Name : Profile.names())
      for (Expected<Fingerprint> &Print : Fingerprint::allIn(Profile.records(Name)))
        Complained |= errorToBool(Print.takeError());
  if (Complained)
    return std::nullopt;
  raw_string_ostream Out(Merged);
  Profile.summary(/*ContextSensitive=*/false).printSummary(Out);
  Profile.summary(/*ContextSensitive=*/false).printDetailedSummary(Out);
  return Merged;
}

/// Where a file's 64-bit fields start. Names leave an indexed file's records unaligned.
static std::vector<size_t> wordsOf(StringRef Bytes) {
  std::vector<size_t> Words;
  size_t RecordsBegin = Bytes.size();
  size_t RecordsEnd = 0;
  auto Add = [&](size_t Begin, size_t End) {
    for (; Begin + 8 <= End; Begin += 8)
      Words.push_back(Begin);
  };
  if (formatOf(Bytes) == ProfileFormat::Indexed) {
    IndexedProfile Profile = cantFail(IndexedProfile::open(MemoryBuffer::getMemBuffer(Bytes)));
    for (StringRef Name : Profile.names()) {
      size_t Start = Name.begin() - Bytes.begin();
      RecordsBegin = std::min(RecordsBegin, Start - 24);
      RecordsEnd = Start + Name.size() + support::endian::read64le(Name.begin() - 8);
      Add(Start - 24, Start);
      Add(Start + Name.size(), RecordsEnd);
    }
  }
  Add(0, RecordsBegin);
  if (RecordsEnd)
    Add(alignTo(RecordsEnd, 8), Bytes.size());
  return Words;
}

/// In an indexed file a target is a hash, so nearly any value could be right.
static bool isHashedTarget(StringRef Bytes, size_t Offset) {
  if (formatOf(Bytes) != ProfileFormat::Indexed)
    return false;
  IndexedProfile Profile = cantFail(IndexedProfile::open(MemoryBuffer::getMemBuffer(Bytes)));
  ByteReader Pair(Bytes.substr(Offset));
  uint64_t Value = Pair.read();
  uint64_t Count = Pair.read();
  for (StringRef Name : Profile.names())
    for (const NamedInstrProfRecord &Record : Profile.records(Name))
      for (uint32_t Site : seq(Record.getNumValueSites(IPVK_IndirectCallTarget)))
        for (InstrProfValueData Target : Record.getValueArrayForSite(IPVK_IndirectCallTarget, Site))
          if (Target.Value == Value && Target.Count == Count)
            return true;
  return false;
}

/// Sets each word in turn to values that could be right, and to some that cannot. With
/// \p MustNotice, those must give a warning or change nothing.
static void setWords(Random &Dice, StringRef Path, bool MustNotice) {
  constexpr uint64_t Top = uint64_t{1} << 63;
  std::string Bytes = contentsOf(Path);
  std::optional<std::string> Truth = meaningOf(Bytes);
  require(Truth.has_value(), "'" + Path + "' is sound");
  endianness Order = Bytes.substr(1, 3) == "lpr" && formatOf(Bytes) == ProfileFormat::Raw
                         ? endianness::big
                         : endianness::little;
  for (size_t Offset : wordsOf(Bytes)) {
    auto With = [&](uint64_t Word) {
      std::string Changed = Bytes;
      support::endian::write(&Changed[Offset], Word, Order);
      return meaningOf(Changed);
    };
    uint64_t Old = ByteReader(StringRef(Bytes).substr(Offset), Order).read();
    if (Old)
      for (uint64_t Word : {uint64_t{0}, Old + 1, Old + 8, Old - 8, Old + 4096, Old ^ 1U << 31})
        With(Word);
    for (uint64_t Word : {UINT64_MAX, UINT64_MAX - 7, Top, Top - 1, Top | Dice.below(Top)}) {
      std::optional<std::string> Meaning = With(Word);
      require(!MustNotice || !Meaning || Meaning == Truth ||
                  (Word != UINT64_MAX && isHashedTarget(Bytes, Offset)),
              Twine(Word) + " for " + Twine(Old) + " at " + Twine(Offset) + " of '" + Path +
                  "' is noticed");
    }
  }
}

int main(int Argc, char **Argv) {
  StringRef Property = Argc > 1 ? Argv[1] : "";
  Random Dice(1);
  if (Property == "damage") {
    for (StringRef Path : ArrayRef(Argv + 2, Argv + Argc))
      damage(Dice, Path);
    return 0;
  }
  if (Property == "mutate-pieces" && Argc > 2) {
    for (StringRef Path : ArrayRef(Argv + 3, Argv + Argc))
      ExitOnError(Path.str() + ": ")(mutatePieces(Dice, contentsOf(Path), std::stoull(Argv[2])));
    return 0;
  }
  if (Property == "notice-words" || Property == "survive-words") {
    for (StringRef Path : ArrayRef(Argv + 2, Argv + Argc))
      setWords(Dice, Path, /*MustNotice=*/Property == "notice-words");
    return 0;
  }
  Accuracy Score;
  for (unsigned Round = 0; Round < 500; ++Round) {
    if (Property == "solve")
      solve(Dice);
    else if (Property == "balance")
      balance(Dice);
    else if (Property == "transfer")
      transfer(Dice, Score);
    else if (Property == "fingerprints")
      fingerprints(Dice);
    else
      require(false, "'" + Property + "' is a property");
  }
  require(100 * Score.Right >= 98 * Score.Blocks,
          "edits leave 98% of the blocks their true counts, not " + Twine(Score.Right) + " of " +
              Twine(Score.Blocks));
}
