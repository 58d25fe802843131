//===- SampleNames.cpp - Make a sample profile's names meet a module's ----===//
//
// 1. A function takes the names that are surely its own: its symbol, with or
//    without the suffix that its file gives.
// 2. One that found none looks among the other names for its stem, the part
//    before the suffixes. It takes one only if there is no rival on either
//    side.
//
// Of an MD5 profile, only the names that were guessed have stems.
//
//===----------------------------------------------------------------------===//

#include "Samples/SampleNames.h"
#include "Samples/Spelling.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/ProfileData/SymbolRemappingReader.h"
#include <set>

using namespace llvm;
using sampleprof::FunctionId;

namespace xpgo {
namespace {

class Matcher {
public:
  Matcher(ArrayRef<FunctionId> Names, SymbolRemappingReader *Remapping)
      : Remapping(Remapping) {
    for (FunctionId Name : Names)
      if (Hashes.insert(Name.getHashCode()).second && Name.isStringRef())
        index(Spelling(Name.stringRef()));
  }

  SampleNames match(ArrayRef<SampledFunction> Functions) {
    SmallVector<const SampledFunction *> Unmatched;
    for (const SampledFunction &F : Functions) {
      ModuleSuffixes.insert(F.FileSuffix);
      Readers[F.LoaderName].insert(Spelling(F.Symbol).Unpromoted);
      if (!claimOwnNames(F))
        Unmatched.push_back(&F);
    }
    for (const SampledFunction *F : Unmatched)
      claimByStem(*F);
    for (auto &[Hash, Wanted] : Claims)
      settle(Hash, Wanted);
    for (auto [Hash, Symbol] : Result.Owners)
      if (StringRef Name = Claims[Hash].Name;
          Name != Symbol && MD5Hash(Name) == Hash)
        Result.FormerNames[Symbol] = Name;
    return std::move(Result);
  }

private:
  struct Claim {
    std::string Name;
    bool IsSure = false;
    SmallVector<const SampledFunction *, 1> By;
  };

  std::string keyOf(StringRef Stem) const {
    SymbolRemappingReader::Key Key = Remapping ? Remapping->insert(Stem) : 0;
    return Key ? utostr(Key) : Stem.str();
  }

  void index(Spelling Name) {
    ByStem[keyOf(Name.Stem)].push_back(Name);
    ByStemInC[Name.stemInC()].push_back(Name);
    if (!Name.Unique.empty())
      ProfileSuffixes.insert(Name.Unique);
  }

  ArrayRef<Spelling> namesWithStemOf(const SampledFunction &F) {
    Spelling Own(F.Symbol);
    return F.IsC ? ByStemInC[Own.stemInC()] : ByStem[keyOf(Own.Stem)];
  }

  bool claim(StringRef Name, const SampledFunction &F, bool IsSure) {
    return claim(MD5Hash(Name), Name, F, IsSure);
  }

  bool claim(uint64_t Hash, StringRef Name, const SampledFunction &F,
             bool IsSure) {
    if (!Hashes.contains(Hash))
      return false;
    Claim &Wanted = Claims[Hash];
    Wanted.Name = Name;
    Wanted.IsSure |= IsSure;
    if (!is_contained(Wanted.By, &F))
      Wanted.By.push_back(&F);
    return true;
  }

  bool claimOwnNames(const SampledFunction &F) {
    Spelling Own(F.Symbol);
    bool Found = claim(Own.Whole, F, true);
    Found |= claim(Own.Unpromoted, F, true);
    if (F.Hash)
      Found |= claim(F.Hash, utostr(F.Hash), F, true);
    if (!F.IsLocal)
      return Found;
    Found |= claim((Own.Stem + F.FileSuffix).str(), F, true);
    for (const Spelling &Name : namesWithStemOf(F))
      if (Name.Unique == F.FileSuffix)
        Found |= claim(Name.Whole, F, true);
    return Found;
  }

  bool isTaken(StringRef Name) const {
    const auto *Found = Claims.find(MD5Hash(Name));
    return Found != Claims.end() && Found->second.IsSure;
  }

  bool mayBe(const Spelling &Name, const SampledFunction &F) const {
    if (isTaken(Name.Whole))
      return false;
    if (!F.IsLocal)
      return !Name.isLocal();
    // A file that both sides know has not moved: the function was not sampled.
    return !ProfileSuffixes.contains(F.FileSuffix) &&
           (Name.Unique.empty() || !ModuleSuffixes.contains(Name.Unique));
  }

  void claimByStem(const SampledFunction &F) {
    SmallVector<Spelling> Candidates(namesWithStemOf(F));
    erase_if(Candidates, [&](const Spelling &Name) { return !mayBe(Name, F); });
    std::set<StringRef> Identities;
    for (const Spelling &Name : Candidates)
      Identities.insert(Name.identity());
    for (const Spelling &Name : Candidates) {
      if (Identities.size() == 1)
        claim(Name.Whole, F, false);
      else if (Name.Whole == F.LoaderName)
        hide(MD5Hash(Name.Whole), Name.Whole);
    }
    if (Identities.size() > 1)
      Result.Ambiguities.push_back(
          {{Identities.begin(), Identities.end()}, {F.Symbol.str()}});
  }

  void hide(uint64_t Hash, StringRef Name) {
    Result.Renamed[Hash] = (Name + ".ambiguous").str();
  }

  void settle(uint64_t Hash, const Claim &Wanted) {
    StringRef LoaderName = Wanted.By.front()->LoaderName;
    Result.Owners[Hash] = Wanted.By.front()->Symbol;
    if (Wanted.IsSure && Wanted.Name == LoaderName)
      return;
    // The loader gives a record to every function that it knows by that name.
    std::set<StringRef> Rivals;
    for (const SampledFunction *F : Wanted.By)
      Rivals.insert(Readers[F->LoaderName].begin(),
                    Readers[F->LoaderName].end());
    if (Rivals.size() > 1) {
      Result.Owners.pop_back();
      hide(Hash, Wanted.Name);
      Result.Ambiguities.push_back(
          {{Wanted.Name}, {Rivals.begin(), Rivals.end()}});
    } else if (Wanted.Name != LoaderName) {
      Result.Renamed[Hash] = LoaderName;
    }
  }

  SymbolRemappingReader *Remapping;
  DenseSet<uint64_t> Hashes;
  StringMap<SmallVector<Spelling, 1>> ByStem;
  StringMap<SmallVector<Spelling, 1>> ByStemInC;
  StringSet<> ProfileSuffixes;
  StringSet<> ModuleSuffixes;
  StringMap<std::set<StringRef>> Readers; ///< Symbols, by their loader name.
  MapVector<uint64_t, Claim> Claims;
  SampleNames Result;
};

} // namespace

SampleNames matchSampleNames(ArrayRef<FunctionId> Names,
                             ArrayRef<SampledFunction> Functions,
                             SymbolRemappingReader *Remapping) {
  return Matcher(Names, Remapping).match(Functions);
}

} // namespace xpgo
