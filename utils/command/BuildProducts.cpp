//===- BuildProducts.cpp - Which compilations went into which binary ------===//
//
// The journal has each link. It never sees `ar`, so static libraries are looked
// for near the objects, and their members are known by name and size.
//
//===----------------------------------------------------------------------===//

#include "BuildProducts.h"
#include "llvm/Object/Archive.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <map>

using namespace llvm;

namespace xpgo {

/// The units that wrote each file.
using Outputs = std::map<std::string, std::set<unsigned>>;

static std::set<std::string> findArchives(const Remarks &Build,
                                          ProjectPaths &Paths) {
  std::set<std::string> Folders, Archives;
  for (const JournalEntry &Entry : Build.Entries) {
    if (StringRef(Entry.Source).ends_with(".a"))
      Archives.insert(Paths.nameOf(Entry.Source));
    StringRef Folder = Paths.nameOf(Entry.Output);
    do {
      Folder = sys::path::parent_path(Folder);
      for (const char *Near : {"", "/lib", "/.libs"})
        Folders.insert((Folder.empty() ? "." : Folder.str()) + Near);
    } while (!Folder.empty() && sys::path::is_relative(Folder));
  }
  for (const std::string &Folder : Folders) {
    std::error_code Problem;
    for (sys::fs::directory_iterator File(Folder, Problem), End;
         File != End && !Problem; File.increment(Problem))
      if (StringRef(File->path()).ends_with(".a"))
        Archives.insert(Paths.nameOf(File->path()));
  }
  return Archives;
}

static void addArchives(const std::set<std::string> &Archives,
                        const Outputs &Compiled,
                        std::vector<BuildProduct> &Products) {
  std::map<std::pair<StringRef, uint64_t>, std::set<unsigned>> Objects;
  for (const auto &[Path, Units] : Compiled)
    if (uint64_t Size = 0; !sys::fs::file_size(Path, Size))
      Objects[{sys::path::filename(Path), Size}].insert(Units.begin(),
                                                        Units.end());
  for (const std::string &Path : Archives) {
    auto File = expectedToOptional(object::createBinary(Path));
    const auto *Library =
        File ? dyn_cast<object::Archive>(File->getBinary()) : nullptr;
    if (!Library)
      continue;
    BuildProduct &Product = Products.emplace_back(BuildProduct{Path, true});
    Error Damage = Error::success();
    for (const object::Archive::Child &Member : Library->children(Damage)) {
      auto Object =
          Objects.find({sys::path::filename(
                            expectedToOptional(Member.getName()).value_or("")),
                        expectedToOptional(Member.getSize()).value_or(0)});
      if (Object != Objects.end())
        Product.Units.insert(Object->second.begin(), Object->second.end());
    }
    consumeError(std::move(Damage));
  }
}

std::vector<BuildProduct> productsOf(const Remarks &Build,
                                     ProjectPaths &Paths) {
  StringMap<unsigned> UnitNumbers;
  for (auto [Number, Path] : enumerate(Build.Units))
    UnitNumbers[Path] = Number;
  Outputs Compiled, Linked;
  for (const JournalEntry &Entry : Build.Entries)
    if (!Entry.IsLink && UnitNumbers.contains(Entry.Remarks))
      Compiled[Paths.nameOf(Entry.Output)].insert(UnitNumbers[Entry.Remarks]);
  for (const JournalEntry &Entry : Build.Entries) {
    if (!Entry.IsLink)
      continue;
    // With no input, it stands for the sources that the link itself compiled.
    auto Input = Compiled.find(
        Paths.nameOf(Entry.Source.empty() ? Entry.Output : Entry.Source));
    if (Input != Compiled.end())
      Linked[Paths.nameOf(Entry.Output)].insert(Input->second.begin(),
                                                Input->second.end());
  }

  std::vector<BuildProduct> Products;
  for (const auto &[Name, Units] : Linked)
    Products.push_back({Name, /*IsArchive=*/false, Units});
  addArchives(findArchives(Build, Paths), Compiled, Products);
  erase_if(Products, [](const BuildProduct &One) {
    return One.Units.empty() || isCompilerProbe(One.Name);
  });
  return Products;
}

} // namespace xpgo
