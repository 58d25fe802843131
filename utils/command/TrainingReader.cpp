//===- TrainingReader.cpp - Add profiles up, minus what is excluded -------===//
//
// A raw profile has the build ID of its binary, and the binary has a list of
// its functions' source files. So each binary's counts are looked at before
// they join the sum, where a client's `main` and a server's could not be told
// apart.
//
// An excluded function loses its records. With zeros it would be cold; with
// none it is compiled as if there were no profile.
//
//===----------------------------------------------------------------------===//

#include "TrainingReader.h"
#include "Messages.h"
#include "Profile/FunctionNames.h"
#include "Profile/ProfileFiles.h"
#include "ReadableNames.h"
#include "RecordWeight.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace xpgo {

TrainingReader::TrainingReader(const Exclusions &Without,
                               ArrayRef<std::string> Linked)
    : Without(Without), Excluded(cantFail(Excluder::make(Without))),
      Finder(Linked) {}

TrainingReader::SourceMap TrainingReader::sourcesOf(StringRef Binary) {
  // A relative path starts in the compiler's folder, often the binary's too.
  auto Resolve = [&](StringRef File) -> StringRef {
    std::string Beside = (sys::path::parent_path(Binary) + "/" + File).str();
    return Paths.nameOf(sys::path::is_relative(File) && sys::fs::exists(Beside)
                            ? Beside
                            : File);
  };
  SourceMap Sources;
  StringMap<StringRef> Resolved;
  readSourcesOf(Binary, [&](uint64_t NameHash, StringRef Spelling) {
    StringRef &File = Resolved[Spelling];
    if (File.empty())
      File = Resolve(Spelling);
    if (auto &Files = Sources[NameHash]; !is_contained(Files, File))
      Files.push_back(File);
  });
  return Sources;
}

static StringRef soleFile(ArrayRef<StringRef> Files) {
  return Files.size() == 1 ? Files.front() : "";
}

Origins::Binary &TrainingReader::addBinary(StringRef Path,
                                           const SourceMap &Sources,
                                           Origins &From) {
  Origins::Binary &Binary = From.Binaries[Paths.nameOf(Path)];
  Binary.IsLibrary =
      Sources.empty()
          ? sys::path::filename(Path).contains(".so")
          : !Sources.contains(IndexedInstrProf::ComputeHash("main"));
  return Binary;
}

bool TrainingReader::isExcludedBinary(const std::string &BuildID) {
  // By its build ID, a pattern also finds a binary through a link or a copy.
  for (const std::string &Pattern : Without.Binaries)
    if (!BuildID.empty() && buildIdOf(Pattern) == BuildID)
      return Excluded.hasBinary(sys::path::remove_leading_dotslash(Pattern),
                                Paths.root());
  return count_if(Finder.pathsOf(BuildID), [&](StringRef Path) {
    return Excluded.hasBinary(Paths.nameOf(Path), Paths.root());
  });
}

bool TrainingReader::isExcludedFile(StringRef File) {
  if (Without.Files.empty() || File.empty())
    return false;
  auto [Verdict, IsNew] = FileVerdicts.try_emplace(File);
  if (IsNew)
    Verdict->second = Excluded.hasFile(File, Paths.root());
  return Verdict->second;
}

void TrainingReader::visitBinary(const std::string &BuildID,
                                 FunctionTable &Counts, Origins &From) {
  HasReadRaw = true;
  bool IsExcluded = isExcludedBinary(BuildID);
  ArrayRef<std::string> Copies = Finder.pathsOf(BuildID);
  HasMissedBinary |= Copies.empty();
  Origins::Binary Unnamed;
  SourceMap Sources = Copies.empty() ? SourceMap() : sourcesOf(Copies.front());
  Origins::Binary &Binary =
      Copies.empty() ? Unnamed : addBinary(Copies.front(), Sources, From);
  Binary.NumFunctions = 0;
  bool HasKeptAny = false;
  for (FunctionSum &Function : Counts.functions()) {
    if (Function.Records.empty())
      continue;
    SmallVector<StringRef, 1> Files = Sources.lookup(Function.NameHash);
    size_t NumExcluded =
        count_if(Files, [&](StringRef File) { return isExcludedFile(File); });
    std::string File = soleFile(Files).str();
    if (IsExcluded || (NumExcluded && NumExcluded == Files.size())) {
      Function.Records.clear();
      From.ExcludedFiles.insert(File);
      continue;
    }
    HasKeptAny = true;
    if (!Files.empty())
      From.Files[File].insert(Function.NameHash);
    Binary.NumFunctions += hasCounters(Function.Records);
    for (const NamedInstrProfRecord &Record : Function.Records)
      if (uint64_t Weight = firstRoundWeight(Record, Counts.kind()))
        Binary.Ran[File][{Function.NameHash, Record.Hash}] += Weight;
  }
  Binary.IsExcluded = !HasKeptAny && Binary.Ran.empty();
}

void TrainingReader::addSavedOrigins(StringRef File, Origins &From) {
  if (!sys::fs::is_regular_file(File) ||
      formatOf(SparseFile(File).read(0, 8)) != ProfileFormat::Indexed)
    return;
  auto Bytes = MemoryBuffer::getFile(File);
  Origins Saved = Bytes ? Origins::load((*Bytes)->getBuffer()) : Origins();
  for (const auto &[Name, Binary] : Saved.Binaries)
    if (!Binary.Ran.empty() && Excluded.hasBinary(Name, Paths.root()))
      printWarning(
          "the counts of '" + Name + "' stay in what '" + File +
          "' adds, since that is a sum; give its raw profiles instead");
  From.add(Saved);
}

/// What is left to do once binaries no longer matter.
void TrainingReader::excludeFunctions(Training &Read) {
  DenseMap<uint64_t, bool> IsInExcludedFile;
  for (const auto &[File, Names] : Read.From.Files) {
    bool IsExcluded = isExcludedFile(File);
    for (uint64_t NameHash : Names)
      IsInExcludedFile.try_emplace(NameHash, true).first->second &= IsExcluded;
  }
  DenseSet<uint64_t> Gone;
  for (FunctionSum &Function : Read.Sum->table().functions()) {
    StringRef OwnFile = splitPath(Function.Name).first;
    bool IsExcluded = Excluded.hasFunction(Function.Name);
    IsExcluded |= !OwnFile.empty() && isExcludedFile(Paths.nameOf(OwnFile));
    if (IsExcluded || IsInExcludedFile.lookup(Function.NameHash)) {
      Function.Records.clear();
      Gone.insert(Function.NameHash);
    }
    if (OwnFile.empty() && !IsInExcludedFile.contains(Function.NameHash))
      for (const NamedInstrProfRecord &Record : Function.Records)
        if (weightOf(Record) > Unplaced.first)
          Unplaced = {weightOf(Record), Function.Name.str()};
  }
  Read.From.remove(Gone);
}

Expected<Training> TrainingReader::read(ArrayRef<std::string> Files) {
  Training Read;
  for (StringRef File : Files)
    addSavedOrigins(File, Read.From);
  if (Error Problem = sumProfileFiles(
          Files, *Read.Sum, printWarning,
          [&](const std::string &BuildID, FunctionTable &Counts) {
            visitBinary(BuildID, Counts, Read.From);
          }))
    return Problem;
  if (!Without.Files.empty() || !Without.Functions.empty())
    excludeFunctions(Read);
  return Read;
}

void TrainingReader::noteAsExcluded(ArrayRef<std::string> Files,
                                    Origins &From) {
  ProfileSum Unused;
  auto Note = [&](const std::string &BuildID, FunctionTable &) {
    for (StringRef Path : Finder.pathsOf(BuildID).take_front()) {
      SourceMap Sources = sourcesOf(Path);
      Origins::Binary &Binary = addBinary(Path, Sources, From);
      Binary.IsExcluded = Binary.Ran.empty();
      if (Binary.IsExcluded)
        for (ArrayRef<StringRef> Files : make_second_range(Sources))
          From.ExcludedFiles.insert(soleFile(Files).str());
    }
  };
  consumeError(sumProfileFiles(Files, Unused, [](const Twine &) {}, Note));
}

Error TrainingReader::finish(Origins &From) {
  if (!Without.Binaries.empty() && !HasReadRaw)
    return createStringError(
        "--exclude-binary needs raw profiles, since a sum no longer tells its "
        "binaries apart; give the .profraw files, or use --exclude-file");
  // A binary that was not found may be here, built again since it ran.
  if (HasReadRaw && !HasMissedBinary)
    for (const auto &[BuildID, Path] : Finder.instrumented()) {
      if (From.Binaries.count(Paths.nameOf(Path)))
        continue;
      SourceMap Sources = sourcesOf(Path);
      Origins::Binary &Binary = addBinary(Path, Sources, From);
      Binary.IsExcluded = isExcludedBinary(BuildID);
      Binary.NumFunctions = Sources.size();
      for (const auto &[NameHash, Files] : Sources) {
        std::string File = soleFile(Files).str();
        if (isExcludedFile(File) || Binary.IsExcluded)
          From.ExcludedFiles.insert(File);
        else
          From.Files[File].insert(NameHash);
      }
    }
  Excluded.warnOfUnusedPatterns();
  if (Unplaced.first && !Without.Files.empty())
    printWarning("--exclude-file cannot tell the files of some functions, such "
                 "as '" +
                 printable(shortName(Unplaced.second)) +
                 "'; merge the raw profiles where their instrumented binaries "
                 "are, or use --exclude-function");
  return Error::success();
}

} // namespace xpgo
