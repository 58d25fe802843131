//===- CallMatcher.cpp - Know a function by the line that calls it --------===//
//
// No guess finds the MD5 of `work.__uniq.N` when N hashes an unknown path. But
// if the profile says that line 3 of `main` called an unknown function, and
// today that line calls `work`, which has no samples, then they are the same.
//
// 1. Walk the samples of each function that is known, inlined copies included.
// 2. At each line, pair the unknown callees with the wanted ones whose lines
//    and calls their samples fit.
// 3. Keep a pair if neither side has another, and the caller's own samples fit
//    it: after an edit, a line number may stand for another call.
// 4. Go on with the samples of the functions just found.
//
//===----------------------------------------------------------------------===//

#include "Samples/CallMatcher.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PseudoProbe.h"
#include <map>

using namespace llvm;
using namespace llvm::sampleprof;

namespace xpgo {
namespace {

/// What a function has at one line, or at one pseudo-probe.
struct SourceLine {
  SmallSetVector<Function *, 1> Callees;
  bool MayCallAnything = false;
};
using Outline = std::map<uint32_t, SourceLine>;

Outline outline(Function &F) {
  Outline Lines;
  if (!FunctionSamples::ProfileIsProbeBased)
    Lines[0]; // The prologue.
  for (Instruction &I : instructions(F)) {
    const DILocation *Place = I.getDebugLoc();
    std::optional<PseudoProbe> Probe = extractProbe(I);
    if (!Place || (FunctionSamples::ProfileIsProbeBased && !Probe))
      continue;
    bool IsInlined = Place->getInlinedAt();
    while (Place->getInlinedAt())
      Place = Place->getInlinedAt();
    SourceLine &Line = Lines[FunctionSamples::ProfileIsProbeBased
                                 ? Probe->Id
                                 : FunctionSamples::getOffset(Place)];
    auto *Call = dyn_cast<CallBase>(&I);
    if (IsInlined || (Call && !Call->getCalledFunction()))
      Line.MayCallAnything = true;
    else if (Call && (!isa<IntrinsicInst>(Call) || isa<MemIntrinsic>(Call)))
      Line.Callees.insert(Call->getCalledFunction());
  }
  return Lines;
}

/// Code that was merged from several lines has line 0. That lies before the
/// function's start, and offsets have 16 bits.
bool hasLine(uint32_t Offset) {
  return FunctionSamples::ProfileIsProbeBased || Offset <= INT16_MAX;
}

struct SampledCall {
  uint32_t Line;
  uint64_t Hash;
  const FunctionSamples *Inlined;
};

std::vector<SampledCall> callsIn(const FunctionSamples &Samples) {
  std::vector<SampledCall> Calls;
  for (const auto &[Place, Line] : Samples.getBodySamples())
    for (FunctionId Target : make_first_range(Line.getCallTargets()))
      Calls.push_back({Place.LineOffset, Target.getHashCode(), nullptr});
  for (const auto &[Place, Site] : Samples.getCallsiteSamples())
    for (const auto &[Callee, Inlined] : Site)
      Calls.push_back({Place.LineOffset, Callee.getHashCode(), &Inlined});
  erase_if(Calls, [](const SampledCall &Call) { return !hasLine(Call.Line); });
  return Calls;
}

class CallMatcher {
public:
  CallMatcher(Module &M, ArrayRef<Function *> Wanted, const SampleNames &Names,
              const SampleProfileMap &Records)
      : Wanted(Wanted.begin(), Wanted.end()) {
    for (const auto &Record : Records)
      RecordsOf[Record.second.getFunction().getHashCode()].push_back(
          &Record.second);
    for (uint64_t Hash : make_first_range(Names.Renamed))
      Known[Hash] = nullptr;
    for (auto [Hash, Symbol] : Names.Owners)
      identify(Hash, M.getFunction(Symbol));
  }

  CallMatches match() {
    while (!Unvisited.empty()) {
      while (!Unvisited.empty())
        std::apply([&](auto... Next) { visit(Next...); },
                   Unvisited.pop_back_val());
      settle();
    }
    Result.Doubtful.remove_if([&](Function *F) { return !Wanted.contains(F); });
    return std::move(Result);
  }

private:
  using SampleList = SmallVector<const FunctionSamples *, 1>;
  struct Pairing {
    SampleList Inlined;
    bool HasSoundCaller = false;
  };

  void schedule(Function *F, ArrayRef<const FunctionSamples *> All) {
    if (F && !F->isDeclaration())
      for (const FunctionSamples *Samples : All)
        Unvisited.emplace_back(F, Samples);
  }

  void identify(uint64_t Hash, Function *F) {
    Known[Hash] = F;
    Identified.insert(F);
    schedule(F, RecordsOf.lookup(Hash));
  }

  Outline &outlineOf(Function *F) {
    auto [Place, IsNew] = Outlines.try_emplace(F);
    if (IsNew)
      Place->second = outline(*F);
    return Place->second;
  }

  const SourceLine *lineOf(Function *F, uint32_t Number) {
    Outline &Lines = outlineOf(F);
    auto Line = Lines.find(Number);
    return Line == Lines.end() ? nullptr : &Line->second;
  }

  bool hasCall(Function *F, const SampledCall &Call) {
    Function *Callee = Known.lookup(Call.Hash);
    const SourceLine *Line = lineOf(F, Call.Line);
    // The back end adds calls, but to functions that have no samples.
    if (!Callee && !Call.Inlined && !RecordsOf.contains(Call.Hash)) {
      Result.WantsAllRecords |=
          !Line || (Line->Callees.empty() && !Line->MayCallAnything);
      return true;
    }
    if (!Line || Line->MayCallAnything)
      return Line;
    return Callee && !Callee->isDeclaration() ? Line->Callees.contains(Callee)
                                              : !Line->Callees.empty();
  }

  bool fits(Function *F, const FunctionSamples &Samples) {
    const BodySampleMap &Lines = Samples.getBodySamples();
    size_t NumMissing = count_if(Lines, [&](const auto &Line) {
      return hasLine(Line.first.LineOffset) &&
             !lineOf(F, Line.first.LineOffset);
    });
    // The back end gives code to a few more lines, such as closing braces.
    return 4 * NumMissing <= Lines.size() &&
           all_of(callsIn(Samples),
                  [&](const SampledCall &Call) { return hasCall(F, Call); });
  }

  void visit(Function *Caller, const FunctionSamples *Samples) {
    bool IsSound = fits(Caller, *Samples);
    for (const SampledCall &Call : callsIn(*Samples)) {
      if (!Known.contains(Call.Hash)) {
        // Once lines have moved, it could be any of the caller's callees.
        for (const auto &[Number, Line] : linesNear(Caller, Call, IsSound))
          for (Function *Callee : Line.Callees)
            propose(Call, Callee, IsSound && !hasOtherSuspect(Line));
      } else if (Call.Inlined) {
        schedule(Known.lookup(Call.Hash), Call.Inlined);
      }
    }
  }

  /// The unknown name may be that of another callee's alias, as it is for most
  /// C++ constructors.
  bool hasOtherSuspect(const SourceLine &Line) const {
    return Line.MayCallAnything || any_of(Line.Callees, [&](Function *Callee) {
             return !Callee->isIntrinsic() && !Wanted.contains(Callee) &&
                    !Identified.contains(Callee);
           });
  }

  iterator_range<Outline::iterator>
  linesNear(Function *Caller, const SampledCall &Call, bool IsSound) {
    Outline &Lines = outlineOf(Caller);
    return IsSound ? make_range(Lines.equal_range(Call.Line))
                   : make_range(Lines.begin(), Lines.end());
  }

  void propose(const SampledCall &Call, Function *Callee, bool IsSound) {
    if (!Wanted.contains(Callee))
      return;
    Result.WantsAllRecords = true;
    SampleList All = RecordsOf.lookup(Call.Hash);
    if (Call.Inlined)
      All.push_back(Call.Inlined);
    if (All.empty() ||
        !all_of(All, [&](const auto *Each) { return fits(Callee, *Each); }))
      return;
    Pairing &Pair = Pairings[{Callee, Call.Hash}];
    Pair.HasSoundCaller |= IsSound;
    if (Call.Inlined)
      Pair.Inlined.push_back(Call.Inlined);
  }

  void settle() {
    DenseMap<Function *, unsigned> NumHashes;
    DenseMap<uint64_t, unsigned> NumFunctions;
    for (const auto &[Sides, Pair] : Pairings) {
      NumHashes[Sides.first] += Pair.HasSoundCaller;
      NumFunctions[Sides.second] += Pair.HasSoundCaller;
    }
    for (const auto &[Sides, Pair] : Pairings) {
      auto [F, Hash] = Sides;
      if (!Pair.HasSoundCaller || NumHashes[F] > 1 || NumFunctions[Hash] > 1)
        continue;
      Result.Found[F] = Hash;
      Wanted.erase(F);
      identify(Hash, F);
      schedule(F, Pair.Inlined);
    }
    for (auto [F, Hash] : make_first_range(Pairings))
      if (!Known.contains(Hash))
        Result.Doubtful.insert(F);
    Pairings.clear();
  }

  DenseSet<Function *> Wanted;
  DenseSet<Function *> Identified;
  DenseMap<uint64_t, SampleList> RecordsOf;
  DenseMap<uint64_t, Function *> Known; ///< Null if not a whole function.
  std::map<Function *, Outline> Outlines;
  SmallVector<std::pair<Function *, const FunctionSamples *>> Unvisited;
  MapVector<std::pair<Function *, uint64_t>, Pairing> Pairings;
  CallMatches Result;
};

} // namespace

CallMatches matchByCalls(Module &M, ArrayRef<Function *> Wanted,
                         const SampleNames &Names,
                         const SampleProfileMap &Records) {
  return CallMatcher(M, Wanted, Names, Records).match();
}

} // namespace xpgo
