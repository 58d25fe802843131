//===- DynamicSymbols.cpp - What a binary offers to others and asks of them ==//

#include "DynamicSymbols.h"
#include "llvm/Object/ELFObjectFile.h"

using namespace llvm;
using namespace llvm::object;

namespace xpgo {

Expected<DynamicSymbols> DynamicSymbols::read(StringRef Path) {
  auto Owner = ObjectFile::createObjectFile(Path);
  if (!Owner)
    return createFileError(Path, Owner.takeError());
  const auto *Object = dyn_cast<ELFObjectFileBase>(Owner->getBinary());
  if (!Object)
    return createStringError("'" + Path + "' is not an ELF file");
  auto Versions = Object->readDynsymVersions();
  if (!Versions)
    return createFileError(Path, Versions.takeError());

  DynamicSymbols Found;
  size_t Index = 0;
  for (ELFSymbolRef Symbol : Object->getDynamicSymbolIterators()) {
    VersionEntry Version =
        Index < Versions->size() ? (*Versions)[Index++] : VersionEntry{};
    auto Name = expectedToOptional(Symbol.getName());
    auto Flags = expectedToOptional(Symbol.getFlags());
    if (!Name || !Flags || Symbol.getBinding() != ELF::STB_GLOBAL)
      continue;
    bool IsDefined = !(*Flags & SymbolRef::SF_Undefined);
    if (Version.Name.empty())
      (IsDefined ? Found.Exported : Found.Imported).insert(Name->str());
    // A program's copy of a library's variable, such as stderr, is no export.
    else if (IsDefined &&
             (Version.IsVerDef || Symbol.getELFType() != ELF::STT_OBJECT))
      Found.Exported.insert(
          (*Name + (Version.IsVerDef ? "@@" : "@") + Version.Name).str());
  }
  return Found;
}

Error DynamicSymbols::checkReplaces(const DynamicSymbols &Original) const {
  for (const std::string &Name : Original.Exported)
    if (!Exported.count(Name))
      return createStringError("it would no longer export '" + Name + "'");
  for (const std::string &Name : Imported)
    if (!Original.Imported.count(Name))
      return createStringError("it would leave '" + Name + "' undefined");
  return Error::success();
}

} // namespace xpgo
