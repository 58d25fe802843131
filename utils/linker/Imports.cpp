//===- Imports.cpp - Redirect a loaded library's calls of a function ------===//
//
// A library calls an imported function through a slot that the loader filled
// in. The file's dynamic relocations say where each slot is.
//
//===----------------------------------------------------------------------===//

#include "Imports.h"
#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Support/Memory.h"
#include <dlfcn.h>
#include <link.h>

using namespace llvm;

namespace xpgo {

bool redirectImport(void *Library, StringRef Symbol, void *Replacement) {
  link_map *Loaded = nullptr;
  if (dlinfo(Library, RTLD_DI_LINKMAP, static_cast<void *>(&Loaded)) != 0)
    return false;
  // The program itself has no name.
  StringRef Path = *Loaded->l_name ? Loaded->l_name : "/proc/self/exe";
  auto File = expectedToOptional(object::ObjectFile::createObjectFile(Path));
  if (!File)
    return false;
  const object::ObjectFile &Object = *File->getBinary();
  bool Found = false;
  for (object::SectionRef Section : Object.dynamic_relocation_sections())
    for (object::RelocationRef Relocation : Section.relocations()) {
      object::symbol_iterator Target = Relocation.getSymbol();
      if (Target == Object.symbol_end() ||
          expectedToOptional(Target->getName()) != Symbol)
        continue;
      // NOLINTNEXTLINE(performance-no-int-to-ptr): the loader's address.
      auto *Slot =
          reinterpret_cast<void **>(Loaded->l_addr + Relocation.getOffset());
      if (sys::Memory::protectMappedMemory(
              {static_cast<void *>(Slot), sizeof *Slot},
              sys::Memory::MF_READ | sys::Memory::MF_WRITE))
        return false;
      *Slot = Replacement;
      Found = true;
    }
  return Found;
}

} // namespace xpgo
