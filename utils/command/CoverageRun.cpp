//===- CoverageRun.cpp - Build with a coverage mapping, and test ----------===//
//
// Each binary writes a profile that is named after its build ID, by which the
// two are paired afterwards.
//
//===----------------------------------------------------------------------===//

#include "CoverageRun.h"
#include "Builder.h"
#include "Cache.h"
#include "Messages.h"
#include "Profile/ProfileFiles.h"
#include "TrainingCounts.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Object/Archive.h"
#include "llvm/Object/BuildID.h"
#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace xpgo {

static constexpr StringLiteral MappingFlag = "-fcoverage-mapping";
static constexpr StringLiteral DecisionsFlag = "-fcoverage-mcdc";
static constexpr StringLiteral ProfileName = "/%b.%m.profraw";

Error buildForCoverage(const Workspace &Work, StringRef Script,
                       bool WithDecisions) {
  // The journal then goes on, so a build may redo as little as it likes.
  if (Work.keeps(MappingFlag) && Work.keeps(DecisionsFlag) == WithDecisions)
    return Work.runShell("the build", Script);
  if (Error Problem = TrainingCounts(Work).rescue())
    return Problem;
  Command Flags{"-fprofile-instr-generate=" + Work.rawPattern() +
                    ProfileName.str(),
                MappingFlag.str()};
  if (WithDecisions)
    Flags.emplace_back(DecisionsFlag);
  if (Error Problem = Builder(Work, Script.str()).build(Flags))
    return Problem;
  // Then a later `make` goes on with the same objects.
  return Work.keepFlags(Flags);
}

Error runTests(Workspace &Work, StringRef Script) {
  if (!Work.keeps(MappingFlag))
    return createStringError(
        "there is no coverage build to test again for this folder and target; "
        "give --build");
  // Programs that the build ran are no tests.
  if (Error Problem = makeEmptyFolder(Work.rawProfiles()))
    return Problem;
  Work.setVariable("LLVM_PROFILE_FILE", Work.rawPattern() + ProfileName.str());
  return Work.runShell("the tests", Script);
}

namespace {

class Collector {
public:
  explicit Collector(CoverageSet &Set) : Set(Set) {}

  void findProfiles(StringRef Folder) {
    std::error_code Problem;
    for (sys::fs::directory_iterator File(Folder, Problem), End;
         File != End && !Problem; File.increment(Problem))
      if (sys::path::extension(File->path()) == ".profraw")
        Unpaired[sys::path::filename(File->path()).split('.').first.str()]
            .push_back(File->path());
  }

  /// With \p OnlyIfRun, a file that no profile belongs to is left out.
  Error add(StringRef Path, bool OnlyIfRun) {
    // That leaves out files that the build deleted, and LTO's bitcode.
    file_magic Kind;
    if (identify_magic(Path, Kind) ||
        !is_contained({file_magic::elf_relocatable, file_magic::elf_executable,
                       file_magic::elf_shared_object},
                      Kind))
      return Error::success();
    auto File = expectedToOptional(object::ObjectFile::createObjectFile(Path));
    auto Profiles = Unpaired.find(
        File ? toHex(object::getBuildID(File->getBinary()), true) : "");
    if (Profiles == Unpaired.end())
      return OnlyIfRun ? Error::success() : Set.addBinary(Path, nullptr);
    auto Sum = mergeProfileFiles(Profiles->second, printWarning);
    Unpaired.erase(Profiles);
    if (!Sum)
      return Sum.takeError();
    Expected<IndexedProfile> Counts = IndexedProfile::open(std::move(*Sum));
    return Counts ? Set.addBinary(Path, &*Counts) : Counts.takeError();
  }

  /// A build may move what it linked, as libtool does.
  Error addMovedBinaries() {
    std::error_code Problem;
    for (sys::fs::recursive_directory_iterator
             File(".", Problem, /*follow_symlinks=*/false),
         End;
         File != End && !Unpaired.empty(); File.increment(Problem))
      if (File->type() == sys::fs::file_type::regular_file)
        if (Error Failure = add(File->path(), /*OnlyIfRun=*/true))
          return Failure;
    if (!Unpaired.empty())
      printWarning("the report lacks the counts in '" +
                   Unpaired.begin()->second.front() +
                   "', since no binary here has that build ID; keep the "
                   "programs that the tests run, and their build IDs");
    return Error::success();
  }

  bool hasProfiles() const { return !Unpaired.empty(); }

private:
  CoverageSet &Set;
  std::map<std::string, std::vector<std::string>> Unpaired; ///< By build ID.
};

} // namespace

/// Whether it has functions from a C or C++ file, and no mapping.
static bool lacksMapping(const object::Binary &File) {
  const auto *Object = dyn_cast<object::ELFObjectFileBase>(&File);
  if (!Object || !Object->isRelocatableObject() ||
      any_of(Object->sections(), [](object::SectionRef Section) {
        return expectedToOptional(Section.getName()) == "__llvm_covmap";
      }))
    return false;
  bool IsCompiled = false;
  bool HasFunctions = false;
  for (object::ELFSymbolRef Symbol : Object->symbols()) {
    HasFunctions |= Symbol.getELFType() == ELF::STT_FUNC;
    IsCompiled |=
        Symbol.getELFType() == ELF::STT_FILE &&
        sys::path::extension(expectedToOptional(Symbol.getName()).value_or(""))
            .starts_with_insensitive(".c");
  }
  return IsCompiled && HasFunctions;
}

/// An object or member in \p Path that lacks a mapping, and is not one of those
/// that the build \p Compiled: a file with no function of its own has none.
static std::optional<std::string>
findForeignObject(StringRef Path, const StringSet<> &Compiled) {
  auto IsForeign = [&](const object::Binary &One) {
    return !Compiled.contains(sys::path::filename(One.getFileName())) &&
           lacksMapping(One);
  };
  auto File = expectedToOptional(object::createBinary(Path));
  if (!File)
    return std::nullopt;
  std::optional<std::string> Found;
  if (IsForeign(*File->getBinary()))
    Found = Path;
  if (const auto *Library = dyn_cast<object::Archive>(File->getBinary())) {
    Error Damage = Error::success();
    for (const object::Archive::Child &Child : Library->children(Damage))
      if (auto Member = expectedToOptional(Child.getAsBinary());
          Member && IsForeign(**Member))
        Found = (Path + "(" + (*Member)->getFileName() + ")").str();
    consumeError(std::move(Damage));
  }
  return Found;
}

/// Nothing if the file is gone.
static std::optional<sys::TimePoint<>> timeOf(StringRef Path) {
  sys::fs::file_status Status;
  if (sys::fs::status(Path, Status))
    return std::nullopt;
  return Status.getLastModificationTime();
}

/// A file that is left from another compiler's build would be missing from the
/// report, and so raise its percentage.
static Error checkObjects(ArrayRef<JournalEntry> Entries,
                          SourceFilter &Sources) {
  StringSet<> Compiled;
  std::set<StringRef> Suspects;
  for (const JournalEntry &Entry : Entries) {
    StringRef Object = Entry.IsLink ? Entry.Source : Entry.Output;
    if (!Entry.IsLink && timeOf(Object) <= Entry.Recorded)
      Compiled.insert(sys::path::filename(Object));
    else if (!Object.empty() && Sources.covers(Sources.nameOf(Object)))
      Suspects.insert(Object);
  }
  for (StringRef Input : Suspects)
    if (std::optional<std::string> Object = findForeignObject(Input, Compiled))
      return createStringError(
          "'" + *Object +
          "' is part of the build, but was not compiled for coverage; make the "
          "build command "
          "clean first, or give --exclude if it is not part of the project");
  return Error::success();
}

static void warnOfEditedSource(ArrayRef<JournalEntry> Entries) {
  for (const JournalEntry &Entry : Entries) {
    auto Built = Entry.IsLink ? std::nullopt : timeOf(Entry.Output);
    if (Built && timeOf(Entry.Source) > Built)
      return printWarning("'" + Entry.Source + "' has changed since '" +
                          Entry.Output +
                          "' was compiled, so its lines may be misplaced; "
                          "build again, or delete that file");
  }
}

Error collectCoverage(const Workspace &Work, CoverageSet &Set) {
  Collector Binaries(Set);
  Binaries.findProfiles(Work.rawProfiles());
  if (!Binaries.hasProfiles())
    return createStringError(
        "the tests ran no instrumented code; make them run the programs that "
        "the build made, with $RUN before each in a cross build");
  Expected<std::vector<JournalEntry>> Entries = Work.journal().entries();
  if (!Entries)
    return Entries.takeError();
  if (Error Problem = checkObjects(*Entries, Set.sources()))
    return Problem;
  warnOfEditedSource(*Entries);
  // All that was compiled, or code that no test links would not count as
  // untested.
  std::set<StringRef> Outputs;
  for (const JournalEntry &Entry : *Entries)
    Outputs.insert(Entry.Output);
  for (StringRef Output : Outputs)
    if (Error Problem = Binaries.add(Output, /*OnlyIfRun=*/false))
      return Problem;
  return Binaries.addMovedBinaries();
}

} // namespace xpgo
