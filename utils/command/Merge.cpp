//===- Merge.cpp - Add profiles up into one file --------------------------===//
//
// Counts are only ever multiplied by whole numbers, even for equal shares. A
// division would round a path that ran once down to one that never did, and
// leave blocks whose counts in and out differ.
//
//===----------------------------------------------------------------------===//

#include "Merge.h"
#include "Cache.h"
#include "Messages.h"
#include "Profile/CountSolver.h"
#include "Profile/ProfileFiles.h"
#include "RecordWeight.h"
#include "TrainingReader.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include <cmath>

using namespace llvm;

namespace xpgo {

/// An earlier output in a folder would hide new runs, or count old ones twice.
static Error addFiles(StringRef Path, StringRef Output,
                      std::vector<std::string> &Files) {
  auto Found = findProfileFiles(Path, printWarning, /*Except=*/Output);
  if (Found)
    append_range(Files, *Found);
  return Found.takeError();
}

Expected<std::unique_ptr<MemoryBuffer>>
mergeProfiles(ArrayRef<std::string> Paths, StringRef Except) {
  std::vector<std::string> Files;
  for (StringRef Path : Paths)
    if (Error Problem = addFiles(Path, Except, Files))
      return Problem;
  return mergeProfileFiles(Files, printWarning);
}

Error mergeProfilesInto(ArrayRef<std::string> Paths, StringRef Output) {
  auto Sum = mergeProfiles(Paths, /*Except=*/Output);
  if (!Sum)
    return Sum.takeError();
  return writeAtomically(Output, (*Sum)->getBuffer());
}

namespace {

/// Files that get one weight together.
struct Part : WeightedProfile {
  std::vector<std::string> Files{};
  Training Read{};
  uint64_t Total = 0; ///< Of its counters, without the weight.
};

} // namespace

static Expected<std::vector<Part>> formParts(ArrayRef<WeightedProfile> Inputs,
                                             bool KeepApart, StringRef Output) {
  std::vector<Part> Parts;
  for (const WeightedProfile &Input : Inputs) {
    if (KeepApart || Parts.empty() || Parts.back().Weight != Input.Weight)
      Parts.push_back({Input});
    if (Error Problem = addFiles(Input.Path, Output, Parts.back().Files))
      return Problem;
  }
  return Parts;
}

static uint64_t weightOf(const Training &Read) {
  FunctionTable &Table = Read.Sum->table();
  uint64_t Total = 0;
  for (const FunctionSum &Function : Table.functions())
    for (const NamedInstrProfRecord &Record : Function.Records)
      Total = SaturatingAdd(Total, firstRoundWeight(Record, Table.kind()));
  return Total;
}

/// Turns each part's share into the smallest weight that comes close to it.
static Error equalizeShares(MutableArrayRef<Part> Parts) {
  constexpr double Tolerance = 0.002;
  double Unit = 0;
  for (const Part &One : Parts) {
    if (!One.Total)
      return createStringError("'" + One.Path +
                               "' has no counts to give a share to; leave it "
                               "out, or train again");
    Unit = std::max(Unit, 1.0 * One.Total / One.Weight);
  }
  auto Ideal = [&](const Part &One, unsigned Scale) {
    return Scale * Unit * One.Weight / One.Total;
  };
  unsigned Scale = 1;
  while (any_of(Parts, [&](const Part &One) {
    double Weight = Ideal(One, Scale);
    return std::abs(std::round(Weight) - Weight) > Tolerance * Weight;
  }))
    ++Scale;
  std::string Chosen;
  for (Part &One : Parts) {
    One.Weight = std::llround(std::min(Ideal(One, Scale), 2.0 * MaxCount));
    Chosen += " --weighted=" + utostr(One.Weight) + "," + One.Path;
  }
  printNote("the shares come to" + Chosen);
  return Error::success();
}

static Expected<Training> addUp(MutableArrayRef<Part> Parts) {
  Training All;
  for (Part &One : Parts) {
    if (One.Weight > 1 && One.Total > MaxCount / One.Weight)
      return createStringError(
          "a weight of " + Twine(One.Weight) + " takes the counts of '" +
          One.Path + "' past 2^56, the most that a profile can hold; give " +
          Twine(std::max<uint64_t>(MaxCount / One.Total, 1)) + " at most");
    One.Read.Sum->multiply(One.Weight);
    All.Sum->add(std::move(*One.Read.Sum));
    All.From.add(One.Read.From, One.Weight);
    One.Read = {};
  }
  return All;
}

Error mergeTrainings(ArrayRef<WeightedProfile> Inputs,
                     const MergeOptions &Options, StringRef Output) {
  std::vector<Part> Parts;
  if (Error Problem =
          formParts(Inputs, Options.EqualShares, Output).moveInto(Parts))
    return Problem;
  // A plain copy keeps what a sum cannot, such as a memory profile.
  if (Parts.size() == 1 && Parts[0].Weight == 1 && Options.Without.empty())
    if (auto Only = soleIndexedProfile(Parts[0].Files))
      return writeAtomically(Output, Only->getBuffer());

  TrainingReader Reader(Options.Without, Options.Linked);
  for (Part &One : Parts) {
    if (Error Problem = Reader.read(One.Files).moveInto(One.Read))
      return Problem;
    One.Total = weightOf(One.Read);
  }
  if (Options.EqualShares)
    if (Error Problem = equalizeShares(Parts))
      return Problem;
  Expected<Training> All = addUp(Parts);
  if (!All)
    return All.takeError();
  if (auto Files = expectedToOptional(
          findProfileFiles(Options.ClientProfiles, [](const Twine &) {})))
    Reader.noteAsExcluded(*Files, All->From);
  if (Error Problem = Reader.finish(All->From))
    return Problem;
  if (!Options.Without.empty() && !weightOf(*All))
    return createStringError(
        "the exclusions leave no counts; give narrower patterns");

  auto Sum = All->Sum->write(printWarning);
  if (!Sum)
    return Sum.takeError();
  // A report can do without them.
  if (!All->From.Binaries.empty())
    consumeError(All->From.save((*Sum)->getBuffer()));
  return writeAtomically(Output, (*Sum)->getBuffer());
}

Error checkReplaceable(StringRef Output) {
  sys::fs::file_status Status;
  if (sys::fs::status(Output, Status) || !sys::fs::is_regular_file(Status) ||
      !Status.getSize() || looksLikeProfile(Output))
    return Error::success();
  return createStringError("'" + Output +
                           "' exists and is not a profile; give --output "
                           "another name, or delete the file");
}

static Expected<WeightedProfile> parseWeighted(StringRef Text) {
  auto [Digits, Path] = Text.split(',');
  if (Path.empty())
    return createStringError("--weighted='" + Text +
                             "' lacks a weight or a profile; write both, as in "
                             "--weighted=3,app.profdata");
  uint64_t Weight = 0;
  if (!to_integer(Digits.trim(), Weight, 10) || !Weight || Weight > MaxCount)
    return createStringError(
        "bad weight '" + Digits + "' in --weighted='" + Text +
        "'; give a whole number from 1 to 2^56, and to lower one profile's "
        "share, raise the others'");
  return WeightedProfile{Path.str(), Weight};
}

Error runMerge(CommandLine &Line) {
  cl::cat Own(Line.Category);
  cl::list<std::string> Plain(cl::Positional, Own,
                              cl::desc("<profile or folder>..."));
  cl::list<std::string> Weighted("weighted", cl::value_desc("N,profile"), Own,
                                 cl::desc("Add a profile or folder N times"));
  cl::opt<bool> EqualShares(
      "equal-shares", Own,
      cl::desc("Give each the same share, however long it ran"));
  ExclusionOptions Without(Line);
  cl::opt<std::string> Output(
      "output", cl::init("default.profdata"), cl::value_desc("file"), Own,
      cl::desc("Where to write (default: default.profdata)"));
  cl::alias Short("o", cl::aliasopt(Output), cl::desc("Short for --output"));
  Line.parse("Add profiles of any format up into one .profdata.");

  std::vector<WeightedProfile> Inputs;
  for (const std::string &Path : Plain)
    Inputs.push_back({Path});
  for (StringRef Text : Weighted)
    if (Error Problem = parseWeighted(Text).moveInto(Inputs.emplace_back()))
      return Problem;
  if (Inputs.empty())
    return createStringError("give the profiles or folders to add up");
  MergeOptions Options;
  Options.EqualShares = EqualShares;
  if (Error Problem = Without.get().moveInto(Options.Without))
    return Problem;
  if (Error Problem = checkReplaceable(Output))
    return Problem;
  return mergeTrainings(Inputs, Options, Output);
}

} // namespace xpgo
