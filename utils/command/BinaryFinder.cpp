//===- BinaryFinder.cpp - Find the binaries that wrote raw profiles -------===//

#include "BinaryFinder.h"
#include "ProjectPaths.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Object/BuildID.h"
#include "llvm/Object/ObjectFile.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <deque>

using namespace llvm;

namespace xpgo {

/// The working folder may be a whole disk. The nearest files come first.
static constexpr size_t MaxFilesSearched = 50000;

using OpenBinary = object::OwningBinary<object::ObjectFile>;

static std::optional<OpenBinary> openBinary(StringRef Path) {
  file_magic Kind;
  if (!sys::fs::is_regular_file(Path) || identify_magic(Path, Kind) ||
      (Kind != file_magic::elf_executable &&
       Kind != file_magic::elf_shared_object))
    return std::nullopt;
  return expectedToOptional(object::ObjectFile::createObjectFile(Path));
}

static std::string buildIdOf(const OpenBinary &File) {
  return toHex(object::getBuildID(File.getBinary()), /*LowerCase=*/true);
}

static StringRef sourceListOf(const OpenBinary &File) {
  for (object::SectionRef Section : File.getBinary()->sections())
    if (expectedToOptional(Section.getName()) == SourceListSection)
      return expectedToOptional(Section.getContents()).value_or("");
  return "";
}

std::string buildIdOf(StringRef Path) {
  std::optional<OpenBinary> File = openBinary(Path);
  return File ? buildIdOf(*File) : "";
}

void readSourcesOf(StringRef Path, SourceVisitor Visit) {
  if (std::optional<OpenBinary> File = openBinary(Path))
    readSourceList(sourceListOf(*File), Visit);
}

BinaryFinder::BinaryFinder(ArrayRef<std::string> Linked) {
  for (StringRef Path : Linked)
    add(Path);
  append_range(LinkedIDs, make_first_range(ByBuildID));
}

void BinaryFinder::add(StringRef Path) {
  std::optional<OpenBinary> File = openBinary(Path);
  std::string BuildID = File ? buildIdOf(*File) : "";
  if (BuildID.empty())
    return;
  Found &Binary = ByBuildID[BuildID];
  Binary.Paths.push_back(Path.str());
  Binary.ListsSources |= !sourceListOf(*File).empty();
}

void BinaryFinder::search() {
  if (std::exchange(HasSearched, true))
    return;
  std::vector<std::pair<sys::TimePoint<>, std::string>> Executables;
  size_t NumSeen = 0;
  for (std::deque<std::string> Folders{"."}; !Folders.empty();
       Folders.pop_front()) {
    std::error_code Problem;
    for (sys::fs::directory_iterator
             File(Folders.front(), Problem, /*follow_symlinks=*/false),
         End;
         File != End && !Problem && NumSeen++ < MaxFilesSearched;
         File.increment(Problem)) {
      auto Status = File->status();
      if (!Status || sys::path::filename(File->path()) == ".git")
        continue;
      if (sys::fs::is_directory(*Status))
        Folders.push_back(File->path());
      else if (sys::fs::is_regular_file(*Status) &&
               (Status->permissions() & sys::fs::all_exe ||
                StringRef(File->path()).contains(".so")))
        Executables.emplace_back(Status->getLastModificationTime(),
                                 File->path());
    }
  }
  sort(Executables);
  for (const std::string &Path : make_second_range(Executables))
    add(Path);
}

ArrayRef<std::string> BinaryFinder::pathsOf(const std::string &BuildID) {
  if (!BuildID.empty() && !ByBuildID.count(BuildID))
    search();
  return ByBuildID[BuildID].Paths;
}

std::map<std::string, std::string> BinaryFinder::instrumented() {
  if (LinkedIDs.empty())
    search();
  std::map<std::string, std::string> Originals;
  for (const auto &[BuildID, Binary] : ByBuildID)
    if (Binary.ListsSources && !isCompilerProbe(Binary.Paths.front()) &&
        (LinkedIDs.empty() || binary_search(LinkedIDs, BuildID)))
      Originals[BuildID] = Binary.Paths.front();
  return Originals;
}

} // namespace xpgo
