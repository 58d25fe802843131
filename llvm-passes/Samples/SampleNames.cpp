//===- SampleNames.cpp - Make a sample profile's names meet a module's ----===//
//
// `static int f(int)` is `f`, or `_ZL1fi.__uniq.N` with unique names, where N
// hashes its file's path. ThinLTO may add `.llvm.N` to either.
//
// 1. A function takes the names that are surely its own: its symbol, with or
//    without the suffix that its file gives.
// 2. One that found none looks among the other names for its stem, the part
//    before the suffixes. It takes one only if there is no rival on either
//    side.
//
// An MD5 profile has no stems, so it stops after the first step.
//
//===----------------------------------------------------------------------===//

#include "Samples/SampleNames.h"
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

struct Spelling {
  explicit Spelling(StringRef Name)
      : Whole(Name), Unpromoted(Name.substr(0, Name.rfind(".llvm."))),
        Stem(Unpromoted.substr(0, Unpromoted.find(".__uniq."))),
        Unique(Unpromoted.drop_front(Stem.size())) {}

  bool isLocal() const { return Stem != Whole; }

  /// The same for all the names that are surely one function's.
  StringRef identity() const { return Unique.empty() ? Whole : Unpromoted; }

  /// Clang mangles a C function's name before it makes it unique.
  StringRef stemInC() const {
    StringRef Rest = Stem;
    size_t Length = 0;
    if (Unique.empty() || !Rest.consume_front("_ZL") ||
        Rest.consumeInteger(10, Length) || !Length || Length > Rest.size())
      return Stem;
    return Rest.take_front(Length);
  }

  StringRef Whole;
  StringRef Unpromoted;
  StringRef Stem;
  StringRef Unique;
};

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
    uint64_t Hash = MD5Hash(Name);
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
    Spelling Own(F.Symbol);
    SmallVector<Spelling> Candidates(namesWithStemOf(F));
    // All that can be tried in an MD5 profile.
    Candidates.emplace_back(F.IsC ? Own.stemInC() : Own.Stem);
    erase_if(Candidates, [&](const Spelling &Name) {
      return !Hashes.contains(MD5Hash(Name.Whole)) || !mayBe(Name, F);
    });
    std::set<StringRef> Identities;
    for (const Spelling &Name : Candidates)
      Identities.insert(Name.identity());
    for (const Spelling &Name : Candidates) {
      if (Identities.size() == 1)
        claim(Name.Whole, F, false);
      else if (Name.Whole == F.LoaderName)
        hide(Name.Whole);
    }
    if (Identities.size() > 1)
      Result.Ambiguities.push_back(
          {{Identities.begin(), Identities.end()}, {F.Symbol.str()}});
  }

  void hide(StringRef Name) {
    Result.Renamed[MD5Hash(Name)] = (Name + ".ambiguous").str();
  }

  void settle(uint64_t Hash, const Claim &Wanted) {
    StringRef LoaderName = Wanted.By.front()->LoaderName;
    if (Wanted.IsSure && Wanted.Name == LoaderName)
      return;
    // The loader gives a record to every function that it knows by that name.
    std::set<StringRef> Rivals;
    for (const SampledFunction *F : Wanted.By)
      Rivals.insert(Readers[F->LoaderName].begin(),
                    Readers[F->LoaderName].end());
    if (Rivals.size() > 1) {
      hide(Wanted.Name);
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

std::vector<StringRef> otherSpellings(StringRef Name) {
  Spelling Parts(Name);
  if (!Parts.isLocal())
    return {};
  return {Parts.Unpromoted, Parts.Stem, Parts.stemInC()};
}

} // namespace xpgo
