//===- NameGuesses.cpp - Recover names from an MD5 profile ----------------===//
//
// A hash has no parts to compare, but it can confirm a guess. For each function
// this tries every stem that it may have had with every likely suffix:
//
// - Stems: its own, the other one that a C function has, and those that the
//   remapping rules make of it.
// - Suffixes: none, and that of each way to spell its file's path from a folder
//   nearby.
//
// The confirmed names are then matched like those of any other profile.
//
//===----------------------------------------------------------------------===//

#include "Samples/NameGuesses.h"
#include "Samples/Spelling.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/ProfileData/SampleProf.h"
#include <deque>

using namespace llvm;

namespace xpgo {

/// Each place where a rule fits a name doubles the names to try.
static constexpr size_t MaxStems = 256;

static std::vector<std::string> likelySuffixes(StringRef Path) {
  auto Suffixes = std::vector{getUniqueInternalLinkagePostfix(Path)};
  for (; !Path.empty(); Path = Path.split('/').second)
    for (StringRef Start : {"", "./", "../", "../../"})
      Suffixes.push_back(getUniqueInternalLinkagePostfix((Start + Path).str()));
  return Suffixes;
}

/// Within a longer name, a nested one loses its brackets.
static StringRef withoutBrackets(StringRef Part) {
  return Part.starts_with("N") && Part.ends_with("E")
             ? Part.drop_front().drop_back()
             : Part;
}

/// \p Stem and what the rules make of it, or more than MaxStems of those.
static std::vector<std::string> remappedStems(StringRef Stem,
                                              RemappingFile &Remapping) {
  std::deque<std::string> Stems{Stem.str()}; // It grows while one is in use.
  RemappingFile::Key Key = Stem.starts_with("_Z") ? Remapping.insert(Stem) : 0;
  StringSet<> Tried{Stem};
  auto Replace = [&](const std::string &Name, StringRef From, StringRef To) {
    for (size_t Place = Name.find(From); Place != std::string::npos;
         Place = Name.find(From, Place + 1)) {
      std::string New = std::string(Name).replace(Place, From.size(), To);
      // The same letters may stand inside an identifier.
      if (Tried.insert(New).second && Remapping.lookup(New) == Key)
        Stems.push_back(std::move(New));
    }
  };
  for (size_t Next = 0; Key && Next < Stems.size() && Stems.size() <= MaxStems;
       ++Next) {
    const std::string &Name = Stems[Next];
    for (const RemappingFile::Rule &Rule : Remapping.rules()) {
      Replace(Name, withoutBrackets(Rule.Left), withoutBrackets(Rule.Right));
      Replace(Name, withoutBrackets(Rule.Right), withoutBrackets(Rule.Left));
    }
  }
  return {Stems.begin(), Stems.end()};
}

// Any other rule can change which parts of a name are back references.
bool isGuessable(const RemappingFile::Rule &Rule) {
  auto IsIdentifier = [](StringRef Part) {
    size_t Length = 0;
    return !Part.consumeInteger(10, Length) && Length == Part.size() &&
           Part != "std";
  };
  auto IsBuiltIn = [](StringRef Part) { return Part.size() == 1; };
  return (IsIdentifier(Rule.Left) && IsIdentifier(Rule.Right)) ||
         (IsBuiltIn(Rule.Left) && IsBuiltIn(Rule.Right));
}

Guesses guessNames(ArrayRef<sampleprof::FunctionId> Hashes,
                   ArrayRef<SampledFunction> Functions,
                   RemappingFile *Remapping) {
  DenseSet<uint64_t> Unnamed;
  for (sampleprof::FunctionId Hash : Hashes)
    Unnamed.insert(Hash.getHashCode());
  Guesses Result;
  auto Try = [&](const Twine &Guess) {
    if (std::string Name = Guess.str(); Unnamed.erase(MD5Hash(Name)))
      Result.Names.push_back(std::move(Name));
  };

  StringMap<std::vector<std::string>> SuffixesOf;
  for (const SampledFunction &F : Functions) {
    Spelling Own(F.Symbol);
    std::vector<std::string> Stems = Remapping
                                         ? remappedStems(Own.Stem, *Remapping)
                                         : std::vector{Own.Stem.str()};
    if (Stems.size() > MaxStems)
      Result.CutShort.push_back(F.Symbol);
    if (F.IsC)
      Stems.push_back(Own.stemInC().str());
    if (!F.UniqueStem.empty())
      Stems.push_back(F.UniqueStem.str());
    auto [Suffixes, IsNew] = SuffixesOf.try_emplace(F.Path);
    if (IsNew)
      Suffixes->second = likelySuffixes(F.Path);
    for (const std::string &Stem : Stems) {
      Try(Stem);
      if (!F.IsLocal)
        continue;
      Try(Stem + F.FileSuffix);
      for (const std::string &Suffix : Suffixes->second)
        Try(Stem + Suffix);
    }
  }
  return Result;
}

} // namespace xpgo
