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
#include "llvm/ADT/StringExtras.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Object/BuildID.h"
#include "llvm/Object/ObjectFile.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace xpgo {

static constexpr StringLiteral MappingFlag = "-fcoverage-mapping";
static constexpr StringLiteral ProfileName = "/%b.%m.profraw";

Error buildForCoverage(const Workspace &Work, StringRef Script,
                       bool WithDecisions) {
  Command Flags{"-fprofile-instr-generate=" + Work.rawPattern() +
                    ProfileName.str(),
                MappingFlag.str(), "-Wl,--build-id"};
  if (WithDecisions)
    Flags.emplace_back("-fcoverage-mcdc");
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
  // Objects too, or code that no test links would not count as untested.
  std::set<std::string> Outputs;
  for (const JournalEntry &Entry : *Entries)
    Outputs.insert(Entry.Output);
  for (StringRef Output : Outputs)
    if (Error Problem = Binaries.add(Output, /*OnlyIfRun=*/false))
      return Problem;
  return Binaries.addMovedBinaries();
}

} // namespace xpgo
