//===- HashedNames.cpp - Make an MD5 profile's names meet a module's ------===//
//
// A function whose hash cannot be found looks just like one that never ran. So
// it gets a warning only if there is a sign that it has samples, and otherwise
// a remark.
//
//===----------------------------------------------------------------------===//

#include "Samples/HashedNames.h"
#include "Diagnostics.h"
#include "Samples/CallMatcher.h"
#include "Samples/NameGuesses.h"
#include "Samples/SampledFunctions.h"
#include "llvm/ADT/StringSet.h"

using namespace llvm;
using sampleprof::FunctionId;

namespace xpgo {

static constexpr StringLiteral KeepNames = "make the profile without --use-md5";

static StringSet<> ownersIn(const SampleNames &Names) {
  StringSet<> Owners;
  for (StringRef Owner : make_second_range(Names.Owners))
    Owners.insert(Owner);
  return Owners;
}

static void reportRemappingLimits(const Module &M, const Options &Config,
                                  const RemappingFile &Remapping,
                                  const Guesses &Guessed,
                                  const StringSet<> &Matched) {
  auto Warn = [&](const Twine &What) {
    reportWarning(M, "xpgo: " + What + " may not apply to the MD5 names in '" +
                         Config.Profile + "'; " + KeepNames);
  };
  if (const auto *Rule = find_if_not(Remapping.rules(), isGuessable);
      Rule != Remapping.rules().end() && any_of(M, [&](const Function &F) {
        return !F.isDeclaration() && F.getName().starts_with("_Z") &&
               !Matched.contains(F.getName());
      }))
    Warn(Config.Remapping + ":" + Twine(Rule->Line) +
         ": a rule that changes more than an identifier or a built-in type");
  for (StringRef Symbol : Guessed.CutShort)
    if (!Matched.contains(Symbol))
      Warn("'" + Config.Remapping + "' gives '" + Symbol +
           "' too many names to try, so it");
}

static void reportUnfound(const Module &M, ArrayRef<Function *> Wanted,
                          const CallMatches &Calls, bool IsSpellingKnown) {
  // Then the profile spells this file's functions in a way that no guess finds.
  bool HasOtherSpelling = !IsSpellingKnown && !Calls.Found.empty();
  SmallVector<StringRef> Lost;
  for (Function *F : Wanted) {
    if (Calls.Found.contains(F))
      continue;
    if (Calls.Doubtful.contains(F) ||
        (HasOtherSpelling && F->hasAddressTaken()))
      Lost.push_back(F->getName());
    M.getContext().diagnose(
        OptimizationRemarkMissed("xpgo-samples", "NoHash", F)
        << "no samples found for '" << F->getName()
        << "': it was not sampled, or its MD5 name has an unknown suffix");
  }
  if (!Lost.empty())
    reportWarning(M, "xpgo: cannot tell which MD5 names are those of " +
                         Twine(Lost.size()) + " static function(s), such as '" +
                         Lost.front() +
                         "'; they are compiled without samples; " + KeepNames +
                         ", or give a moved file its former path with "
                         "-ffile-prefix-map");
}

Expected<SampleNames> matchHashedNames(Module &M, SampleFile &Profile,
                                       RemappingFile *Remapping,
                                       const Options &Config) {
  std::vector<FunctionId> Hashes = Profile.names();
  std::vector<SampledFunction> Functions = functionsOf(M, Config.AfterLink);
  Guesses Guessed = guessNames(Hashes, Functions, Remapping);
  std::vector<FunctionId> InProfile;
  InProfile.reserve(Guessed.Names.size() + Hashes.size());
  for (StringRef Name : Guessed.Names)
    InProfile.emplace_back(Name);
  append_range(InProfile, Hashes);
  SampleNames Names = matchSampleNames(InProfile, Functions, Remapping);
  // The compile has done the rest, when each call was still on its own line.
  if (Config.AfterLink)
    return Names;

  StringSet<> Matched = ownersIn(Names);
  if (Remapping)
    reportRemappingLimits(M, Config, *Remapping, Guessed, Matched);
  SmallVector<Function *> Wanted;
  bool IsSpellingKnown = false;
  for (Function &F : M) {
    if (!F.hasLocalLinkage() || !F.getSubprogram())
      continue;
    if (Matched.contains(F.getName()))
      IsSpellingKnown = true;
    else
      Wanted.push_back(&F);
  }
  if (Wanted.empty())
    return Names;

  CallMatches Calls = matchByCalls(M, Wanted, Names, Profile.records());
  if (Calls.WantsAllRecords || !Names.Renamed.empty()) {
    if (Error Problem = Profile.readAllRecords())
      return Problem;
    Calls = matchByCalls(M, Wanted, Names, Profile.records());
  }
  reportUnfound(M, Wanted, Calls, IsSpellingKnown);
  if (Calls.Found.empty())
    return Names;
  for (auto [F, Hash] : Calls.Found)
    recordSampleHash(*F, Hash);
  return matchSampleNames(InProfile, functionsOf(M, /*AfterLink=*/false),
                          Remapping);
}

} // namespace xpgo
