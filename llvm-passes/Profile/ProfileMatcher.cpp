//===- ProfileMatcher.cpp - Find the profile of each function of a file ---===//
//
// Each function takes the first of these that fits:
//
// 1. The records under its own name.
// 2. Those under another spelling of it.
// 3. Those of a function that is gone, if the code is clearly the same.
//
// Records fit if one has the function's hash, or if one has a fingerprint that
// is similar enough. The less the name proves, the more similar it must be.
//
//===----------------------------------------------------------------------===//

#include "Profile/ProfileMatcher.h"
#include "Profile/BranchHabits.h"
#include "Profile/ProfileTransfer.h"
#include "runtime/Format.h"
#include <map>
#include <unordered_map>

using namespace llvm;

namespace xpgo {

// How similar the code must be, given what the name says.
static constexpr double ForSameName = 0.25;
static constexpr double ForDoubtfulName = 0.5;
static constexpr double ForOtherName = 0.7;
/// Smaller functions look too much alike to be told apart without names.
static constexpr uint32_t MinBlocksForOtherName = 4;
/// The most functions of a similar size that one is compared with.
static constexpr size_t MaxComparisons = 16;

namespace {

/// The function as one training build had it.
struct Version {
  const Fingerprint *Print;
  FunctionProfile Profile;
  uint64_t Weight;
};

/// All that the profile has under one name.
struct Entry {
  StringRef Name;
  std::vector<NamedInstrProfRecord> Records;
  std::vector<Fingerprint> Prints;

  uint64_t weight() const {
    uint64_t Heaviest = 0;
    for (const NamedInstrProfRecord &Record : Records)
      Heaviest = std::max(Heaviest, weightOf(Record));
    return Heaviest;
  }

  std::optional<Version> solve(const Fingerprint &Print) const {
    for (const NamedInstrProfRecord &Record : Records)
      if (static_cast<uint32_t>(Record.Hash) == Print.RecordHash)
        if (auto Solved = solveProfile(Records, Record.Hash, Print.Graph))
          return Version{&Print, std::move(*Solved), weightOf(Record)};
    return std::nullopt;
  }
};

struct Likeness {
  double Similarity;
  Version Former;
};

class ProfileMatcher {
public:
  ProfileMatcher(const IndexedProfile &Profile, ArrayRef<Subject> Subjects)
      : Profile(Profile), Subjects(Subjects), Prints(Subjects.size()) {
    Result.Functions.resize(Subjects.size());
  }

  FileMatch match(StringRef Path, SymbolRemappingReader *Remapping) {
    FileNames File{Path, {}, {}, {}};
    SmallVector<size_t> StrangerIndices;
    for (auto [Index, Function] : enumerate(Subjects)) {
      const Entry &Own = entryOf(Function.Name);
      if (Own.Records.empty()) {
        File.Strangers.push_back({Function.Name, Function.Hash});
        StrangerIndices.push_back(Index);
      } else {
        File.Present.insert(Function.Name);
        tryName(Index, Own, /*IsCertain=*/true);
      }
    }
    if (!File.Strangers.empty() || !Changed.empty())
      matchStrangers(StrangerIndices, File, Remapping);
    transferToChanged();
    renameTargets();
    return std::move(Result);
  }

private:
  void matchStrangers(ArrayRef<size_t> StrangerIndices, FileNames &File,
                      SymbolRemappingReader *Remapping) {
    matchNames(Profile, Remapping, File);
    for (bool IsCertain : {true, false})
      for (auto [Index, Function] : zip(StrangerIndices, File.Strangers))
        if (Function.IsCertain == IsCertain && !Function.Namesake.empty() &&
            !Taken.contains(Function.Namesake))
          tryName(Index, entryOf(Function.Namesake), IsCertain);
    findRenamed(StrangerIndices, File);
    for (StringRef Name : File.Departed)
      if (!Taken.contains(Name))
        Result.Departed.push_back(
            {Fit::Lost, Name, entryOf(Name).weight(), {}});
  }

  /// Only the records from the subjects' round of instrumentation.
  const Entry &entryOf(StringRef Name) {
    auto [Place, IsNew] = Entries.try_emplace(Name);
    Entry &Found = Place->second;
    if (!IsNew)
      return Found;
    Found = {Name, Profile.records(Name), {}};
    erase_if(Found.Records, [&](const NamedInstrProfRecord &Record) {
      return Record.Hash == format::ForeignRecordHash ||
             NamedInstrProfRecord::hasCSFlagInHash(Record.Hash) !=
                 NamedInstrProfRecord::hasCSFlagInHash(Subjects.front().Hash);
    });
    for (Expected<Fingerprint> &Print : Fingerprint::allIn(Found.Records)) {
      Result.HasFingerprints = true;
      if (Print)
        Found.Prints.push_back(std::move(*Print));
      else
        Result.FingerprintProblem = ("ignoring the fingerprint of '" + Name +
                                     "': " + toString(Print.takeError()))
                                        .str();
    }
    erase_if(Found.Records, [](const NamedInstrProfRecord &Record) {
      return !Record.BitmapBytes.empty();
    });
    return Found;
  }

  const Fingerprint &printOf(size_t Index) {
    if (!Prints[Index])
      Prints[Index] = Subjects[Index].TakeFingerprint();
    return *Prints[Index];
  }

  const ProfileTransfer &transferOf(const Fingerprint &Old, size_t Index) {
    return Transfers.try_emplace({&Old, Index}, Old, printOf(Index))
        .first->second;
  }

  /// Of several builds' versions, the nearest; one that ran beats one that did
  /// not.
  std::optional<Likeness> nearestVersion(size_t Index, const Entry &Found,
                                         double Needed) {
    std::optional<Likeness> Best;
    auto RankOf = [](const Likeness &Each) {
      return std::tuple(Each.Former.Weight != 0, Each.Similarity,
                        Each.Former.Weight);
    };
    for (const Fingerprint &Print : Found.Prints) {
      std::optional<Version> Former = Found.solve(Print);
      if (!Former)
        continue;
      Likeness Each{transferOf(Print, Index).similarity(Former->Profile),
                    std::move(*Former)};
      if (Each.Similarity >= Needed && (!Best || RankOf(*Best) < RankOf(Each)))
        Best = std::move(Each);
    }
    return Best;
  }

  /// The hash covers neither where the counters went, which depends on the
  /// target and the flags, nor which block is which. A fingerprint does.
  std::optional<FunctionProfile> solveUnchanged(size_t Index,
                                                const Entry &Found) {
    const Subject &Function = Subjects[Index];
    const FlowGraph *Placed = nullptr;
    bool HasMoved = false;
    for (const Fingerprint &Print : Found.Prints) {
      if (Print.RecordHash != static_cast<uint32_t>(Function.Hash) ||
          !Print.Graph.hasSameShape(*Function.Graph))
        continue;
      if (Found.weight() && !transferOf(Print, Index).isInPlace())
        HasMoved = true;
      else if (!Placed || Print.Graph.hasSameCounters(*Function.Graph))
        Placed = &Print.Graph;
    }
    if (HasMoved && !Placed)
      return std::nullopt;
    return solveProfile(Found.Records, Function.Hash,
                        Placed ? *Placed : *Function.Graph);
  }

  void accept(size_t Index, StringRef Name, Version Former) {
    Taken.insert(Name);
    Result.Functions[Index] = {Fit::Matched, Name, Former.Weight, {}};
    Changed.emplace_back(Index, std::move(Former));
  }

  void transferToChanged() {
    if (Changed.empty())
      return;
    BranchHabits Habits;
    for (const auto &[Index, Former] : Changed)
      Habits.learn(*Former.Print, Former.Profile.Counts);
    for (auto [Index, Found] : enumerate(Result.Functions))
      if (Found.Weight && !Found.Profile.Counts.Edges.empty())
        Habits.learn(printOf(Index), Found.Profile.Counts);
    for (const Match &Found :
         concat<const Match>(Result.Functions, Result.Departed)) {
      if (Found.Outcome != Fit::Lost || !Found.Weight)
        continue;
      const Entry &Lost = entryOf(Found.ProfileName);
      for (const Fingerprint &Print : Lost.Prints)
        if (std::optional<Version> Former = Lost.solve(Print))
          Habits.learn(Print, Former->Profile.Counts);
    }

    for (const auto &[Index, Former] : Changed) {
      std::vector<double> Expected = Subjects[Index].ExpectFlow();
      Habits.advise(printOf(Index), Expected);
      Result.Functions[Index].Profile =
          transferOf(*Former.Print, Index).apply(Former.Profile, Expected);
    }
  }

  void tryName(size_t Index, const Entry &Found, bool IsCertain) {
    const Subject &Function = Subjects[Index];
    Match &Outcome = Result.Functions[Index];
    // A doubtful match must not make a function cold.
    if (Found.Records.empty() || (!IsCertain && !Found.weight()))
      return;
    if (IsCertain || Found.Prints.empty()) {
      if (auto Solved = solveUnchanged(Index, Found)) {
        Taken.insert(Found.Name);
        Outcome = {Found.Name == Function.Name ? Fit::Exact : Fit::Matched,
                   Found.Name,
                   weightOf(*findRecord(Found.Records, Function.Hash)),
                   std::move(*Solved)};
        return;
      }
    }
    if (auto Nearest = nearestVersion(
            Index, Found, IsCertain ? ForSameName : ForDoubtfulName)) {
      accept(Index, Found.Name, Nearest->Former);
    } else if (IsCertain) {
      Taken.insert(Found.Name);
      Outcome = {Fit::Lost, Found.Name, Found.weight(), {}};
    }
  }

  /// Departed functions that ran, by number of blocks.
  using BySize = std::vector<std::pair<uint32_t, StringRef>>;

  static void addSimilarSizes(const BySize &Departed, uint32_t Size,
                              SmallVectorImpl<StringRef> &Names) {
    size_t Middle =
        lower_bound(Departed, std::pair(Size, StringRef())) - Departed.begin();
    for (auto [Blocks, Name] :
         ArrayRef(Departed)
             .drop_front(Middle - std::min(Middle, MaxComparisons / 2))
             .take_front(MaxComparisons))
      if (Blocks < 2 * Size && Size < 2 * Blocks && !is_contained(Names, Name))
        Names.push_back(Name);
  }

  void findRenamed(ArrayRef<size_t> Indices, const FileNames &File) {
    BySize Departed;
    for (StringRef Name : File.Departed)
      if (!Taken.contains(Name))
        if (const Entry &Found = entryOf(Name);
            Found.weight() && !Found.Prints.empty())
          Departed.emplace_back(Found.Prints.front().Graph.NumBlocks, Name);
    sort(Departed);

    struct Claim {
      size_t Index;
      StringRef Name;
      Likeness Nearest;
    };
    std::vector<Claim> Claims;
    for (auto [Index, Function] : zip(Indices, File.Strangers)) {
      uint32_t Size = Subjects[Index].Graph->NumBlocks;
      if (Result.Functions[Index].Outcome != Fit::Unknown ||
          Size < MinBlocksForOtherName)
        continue;
      auto Names = to_vector(Function.SameShape);
      addSimilarSizes(Departed, Size, Names);
      for (StringRef Name : Names)
        if (!Taken.contains(Name))
          if (auto Nearest = nearestVersion(Index, entryOf(Name), ForOtherName))
            Claims.push_back({Index, Name, std::move(*Nearest)});
    }

    // A claim stands if it is clearly the best for both of its sides.
    constexpr double Margin = 0.05;
    DenseMap<size_t, SmallVector<double, 1>> OnFunction;
    DenseMap<StringRef, SmallVector<double, 1>> OnName;
    for (const Claim &Each : Claims) {
      OnFunction[Each.Index].push_back(Each.Nearest.Similarity);
      OnName[Each.Name].push_back(Each.Nearest.Similarity);
    }
    for (const Claim &Each : Claims) {
      auto IsRival = [&](double Other) {
        return Other > Each.Nearest.Similarity - Margin;
      };
      if (Each.Nearest.Former.Weight &&
          count_if(OnFunction[Each.Index], IsRival) == 1 &&
          count_if(OnName[Each.Name], IsRival) == 1)
        accept(Each.Index, Each.Name, Each.Nearest.Former);
    }
  }

  void renameTargets() {
    std::unordered_map<uint64_t, uint64_t> NewHashes;
    for (auto [Function, Found] : zip(Subjects, Result.Functions))
      if (Found.Outcome != Fit::Unknown && Found.ProfileName != Function.Name)
        NewHashes[IndexedInstrProf::ComputeHash(Found.ProfileName)] =
            IndexedInstrProf::ComputeHash(Function.Name);
    for (Match &Found : Result.Functions) {
      for (ValueSite &Site : Found.Profile.CallSites) {
        for (InstrProfValueData &Target : Site.Values)
          if (auto New = NewHashes.find(Target.Value); New != NewHashes.end())
            Target.Value = New->second;
        Site.sortValues();
      }
    }
  }

  const IndexedProfile &Profile;
  ArrayRef<Subject> Subjects;
  std::vector<std::optional<Fingerprint>> Prints;
  StringMap<Entry> Entries;
  std::map<std::pair<const Fingerprint *, size_t>, ProfileTransfer> Transfers;
  DenseSet<StringRef> Taken;
  std::vector<std::pair<size_t, Version>> Changed;
  FileMatch Result;
};

} // namespace

FileMatch matchProfile(const IndexedProfile &Profile, StringRef Path,
                       ArrayRef<Subject> Subjects,
                       SymbolRemappingReader *Remapping) {
  return ProfileMatcher(Profile, Subjects).match(Path, Remapping);
}

} // namespace xpgo
