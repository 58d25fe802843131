//===- NameMatcher.cpp - Find the names that a file's functions had -------===//
//
// `src/a.c;init` may have been `/build/src/a.c;init`, `old/b.c;init`, plain
// `init`, or `src/a.c;_ZL4initv.__uniq.1`. But other files have an `init` too.
//
// 1. Collect the profile's names that have a stranger's plain name.
// 2. Decide which path this file had: the one that ends most like its own, and
//    then the one under which most of its functions appear.
// 3. Give each stranger its best namesake. A tie is no match.
//
//===----------------------------------------------------------------------===//

#include "Profile/NameMatcher.h"
#include "Profile/FunctionNames.h"
#include "runtime/Format.h"
#include "llvm/ProfileData/SymbolRemappingReader.h"
#include "llvm/Support/Path.h"
#include <unordered_map>

using namespace llvm;

namespace xpgo {
namespace {

struct Candidate {
  StringRef Name;
  bool HasSameHash;
  bool IsRemapped;
};

/// How many of their last components two paths share.
unsigned commonEnding(StringRef Left, StringRef Right) {
  constexpr auto Style = sys::path::Style::windows; // Either kind of slash.
  unsigned Count = 0;
  for (auto A = sys::path::rbegin(Left, Style),
            B = sys::path::rbegin(Right, Style);
       A != sys::path::rend(Left) && B != sys::path::rend(Right) && *A == *B;
       ++A, ++B)
    ++Count;
  return Count;
}

/// Null if \p Items is empty, or if two rank first.
template <typename Range, typename Ranking>
auto *soleBest(Range &Items, Ranking RankOf) {
  decltype(&*Items.begin()) Best = nullptr;
  bool IsTied = false;
  for (auto &Item : Items) {
    if (!Best || RankOf(*Best) < RankOf(Item)) {
      Best = &Item;
      IsTied = false;
    } else {
      IsTied |= RankOf(*Best) == RankOf(Item);
    }
  }
  return IsTied ? nullptr : Best;
}

class NameMatcher {
public:
  NameMatcher(SymbolRemappingReader *Remapping, FileNames &File)
      : Remapping(Remapping), File(File), Candidates(File.Strangers.size()) {
    for (auto [Index, Function] : enumerate(File.Strangers)) {
      ByPlainName[plainName(Function.Name)].push_back(Index);
      ByHash[Function.Hash].Strangers.push_back(Index);
      if (auto Key = Remapping ? Remapping->insert(bareName(Function.Name)) : 0)
        ByRemappedName[Key].push_back(Index);
    }
  }

  void match(const IndexedProfile &Profile) {
    Profile.forEachFunction([&](StringRef Name, ArrayRef<uint64_t> Hashes) {
      consider(Name, Hashes);
    });
    std::optional<StringRef> FormerPath =
        hasKeptPath() ? File.Path : findFormerPath(Profile);
    for (auto [Function, Offered] : zip(File.Strangers, Candidates)) {
      chooseNamesake(Function, Offered, FormerPath);
      if (Shape &Same = ByHash[Function.Hash];
          Same.Names.size() <= MaxSameShape)
        Function.SameShape = Same.Names;
    }
  }

private:
  static constexpr size_t MaxSameShape = 8;
  using Indices = SmallVector<size_t, 1>;
  struct Shape {
    Indices Strangers;
    SmallVector<StringRef, 2> Names;
  };

  bool isUnclaimed(StringRef Name, ArrayRef<uint64_t> Hashes) const {
    return !File.Present.contains(Name) &&
           Hashes != ArrayRef(format::ForeignRecordHash);
  }

  static bool isLocalTo(StringRef Path, StringRef Name) {
    return !Path.empty() && Name.starts_with(Path) &&
           splitPath(Name).first == Path;
  }

  /// This runs on every name in the profile. It keeps nothing about other
  /// files: a table of them would outgrow the processor's caches.
  void consider(StringRef Name, ArrayRef<uint64_t> Hashes) {
    if (!isUnclaimed(Name, Hashes))
      return;
    if (isLocalTo(File.Path, Name))
      File.Departed.push_back(Name);
    for (uint64_t Hash : Hashes)
      if (auto Same = ByHash.find(Hash);
          Same != ByHash.end() && Same->second.Names.size() <= MaxSameShape)
        Same->second.Names.push_back(Name);

    auto Offer = [&](const Indices &Strangers, bool IsRemapped) {
      for (size_t Index : Strangers)
        Candidates[Index].push_back(
            {Name, is_contained(Hashes, File.Strangers[Index].Hash),
             IsRemapped});
    };
    if (auto Same = ByPlainName.find(plainName(Name));
        Same != ByPlainName.end())
      Offer(Same->second, /*IsRemapped=*/false);
    if (Remapping)
      if (auto Same = ByRemappedName.find(Remapping->lookup(bareName(Name)));
          Same != ByRemappedName.end())
        Offer(Same->second, /*IsRemapped=*/true);
  }

  bool hasKeptPath() const {
    return !File.Departed.empty() ||
           any_of(File.Present.keys(), [](StringRef Name) {
             return !splitPath(Name).first.empty();
           });
  }

  /// Also lists the functions that have departed from there.
  std::optional<StringRef> findFormerPath(const IndexedProfile &Profile) {
    DenseMap<StringRef, size_t> Votes;
    for (const auto &Offered : Candidates)
      for (const Candidate &Each : Offered)
        if (StringRef Path = splitPath(Each.Name).first;
            !Path.empty() && !Each.IsRemapped)
          ++Votes[Path];
    const auto *Best = soleBest(Votes, [&](const auto &Vote) {
      return std::pair(commonEnding(Vote.first, File.Path), Vote.second);
    });
    if (!Best)
      return std::nullopt;
    // A file of another name must have been much the same file.
    constexpr size_t MinVotes = 3;
    bool IsRenamed = !commonEnding(Best->first, File.Path);
    if (IsRenamed && Best->second < MinVotes)
      return std::nullopt;
    std::vector<StringRef> Locals;
    Profile.forEachFunction([&](StringRef Name, ArrayRef<uint64_t> Hashes) {
      if (isLocalTo(Best->first, Name) && isUnclaimed(Name, Hashes))
        Locals.push_back(Name);
    });
    if (IsRenamed && 2 * Best->second <= Locals.size())
      return std::nullopt;
    File.Departed = std::move(Locals);
    return Best->first;
  }

  static void chooseNamesake(Stranger &Function, ArrayRef<Candidate> Offered,
                             std::optional<StringRef> FormerPath) {
    bool IsLocal = !splitPath(Function.Name).first.empty();
    auto IsFromHere = [&](const Candidate &Each) {
      StringRef Path = splitPath(Each.Name).first;
      return Path == FormerPath || (Path.empty() && !IsLocal);
    };
    auto IsSameSymbol = [&](const Candidate &Each) {
      return Each.IsRemapped || bareName(Each.Name) == bareName(Function.Name);
    };
    const Candidate *Best = soleBest(Offered, [&](const Candidate &Each) {
      return std::tuple(IsFromHere(Each), IsSameSymbol(Each),
                        splitPath(Each.Name).first.empty(), Each.IsRemapped);
    });
    // Overloads differ in their code, though not in their plain names.
    if (!Best)
      Best = soleBest(Offered, [&](const Candidate &Each) {
        return IsFromHere(Each) && Each.HasSameHash;
      });
    if (!Best)
      return;
    Function.Namesake = Best->Name;
    Function.IsCertain = IsFromHere(*Best) && (IsSameSymbol(*Best) ||
                                               (IsLocal && Best->HasSameHash));
  }

  SymbolRemappingReader *Remapping;
  FileNames &File;
  std::vector<SmallVector<Candidate, 1>> Candidates;
  StringMap<Indices> ByPlainName;
  DenseMap<SymbolRemappingReader::Key, Indices> ByRemappedName;
  std::unordered_map<uint64_t, Shape> ByHash;
};

} // namespace

void matchNames(const IndexedProfile &Profile, SymbolRemappingReader *Remapping,
                FileNames &File) {
  NameMatcher(Remapping, File).match(Profile);
}

} // namespace xpgo
