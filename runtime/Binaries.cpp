//===- Binaries.cpp - The program and its libraries, as loaded ------------===//

#include "Binaries.h"
#include "System.h"
#include <dlfcn.h>
#include <link.h>
#include <string.h>
#include <sys/auxv.h>

namespace xpgo::runtime {

static const char *startOf(const dl_phdr_info &Binary,
                           const ElfW(Phdr) & Segment) {
  return reinterpret_cast<const char *>(Binary.dlpi_addr + Segment.p_vaddr);
}

/// The contents of a note, or null.
static const char *findNote(const dl_phdr_info &Binary, const char *Owner,
                            uint32_t Type, uint32_t &Size) {
  for (unsigned Index = 0; Index < Binary.dlpi_phnum; ++Index) {
    const ElfW(Phdr) &Segment = Binary.dlpi_phdr[Index];
    if (Segment.p_type != PT_NOTE)
      continue;
    const char *Notes = startOf(Binary, Segment);
    uint64_t Alignment = Segment.p_align == 8 ? 8 : 4;
    for (uint64_t At = 0; At + sizeof(ElfW(Nhdr)) <= Segment.p_memsz;) {
      const auto &Note = *reinterpret_cast<const ElfW(Nhdr) *>(Notes + At);
      uint64_t Contents = alignTo(At + sizeof(Note) + Note.n_namesz, Alignment);
      Size = Note.n_descsz;
      if (Note.n_type == Type && Note.n_namesz == strlen(Owner) + 1 &&
          strcmp(Notes + At + sizeof(Note), Owner) == 0)
        return Notes + Contents;
      At = alignTo(Contents + Size, Alignment);
    }
  }
  return nullptr;
}

template <typename Visitor> static void forEachBinary(Visitor Visit) {
  dl_iterate_phdr(
      [](dl_phdr_info *Binary, size_t, void *Context) -> int {
        return (*static_cast<Visitor *>(Context))(*Binary);
      },
      &Visit);
}

OwnBinary OwnBinary::around(const void *Address) {
  OwnBinary Own;
  forEachBinary([&](const dl_phdr_info &Binary) {
    // The loader lists it first, in the caller's namespace if it is there.
    Own.IsProgram =
        reinterpret_cast<uintptr_t>(Binary.dlpi_phdr) == getauxval(AT_PHDR);
    Own.HasProgramsLibc |= Own.IsProgram;
    for (unsigned Index = 0; Index < Binary.dlpi_phnum; ++Index) {
      const ElfW(Phdr) &Segment = Binary.dlpi_phdr[Index];
      const char *Begin = startOf(Binary, Segment);
      if (Segment.p_type != PT_LOAD || Address < Begin ||
          Address >= Begin + Segment.p_memsz)
        continue;
      Own.SegmentBegin = Begin;
      Own.SegmentEnd = Begin + Segment.p_memsz;
      uint32_t Size = 0;
      if (const char *Id = findNote(Binary, "GNU", NT_GNU_BUILD_ID, Size)) {
        Own.BuildId = reinterpret_cast<const uint8_t *>(Id);
        Own.BuildIdSize = Size;
      }
      return true;
    }
    return false;
  });
  return Own;
}

const char *findLoadedNote(const char *Owner, uint32_t Type,
                           bool (*Accept)(const char *Contents)) {
  const char *Found = nullptr;
  forEachBinary([&](const dl_phdr_info &Binary) {
    uint32_t Size = 0;
    const char *Contents = findNote(Binary, Owner, Type, Size);
    if (Contents && Accept(Contents))
      Found = Contents;
    return Found != nullptr;
  });
  return Found;
}

#ifdef DLFO_STRUCT_HAS_EH_DBASE
const char *findNoteBeside(const void *Code, const char *Owner, uint32_t Type) {
  dl_find_object Found;
  if (_dl_find_object(const_cast<void *>(Code), &Found) != 0)
    return nullptr;
  dl_phdr_info Binary = {};
  Binary.dlpi_addr = Found.dlfo_link_map->l_addr;
  if (const auto *Header = static_cast<ElfW(Ehdr) *>(Found.dlfo_map_start);
      !*Found.dlfo_link_map->l_name) {
    Binary.dlpi_phdr = reinterpret_cast<ElfW(Phdr) *>(getauxval(AT_PHDR));
    Binary.dlpi_phnum = getauxval(AT_PHNUM);
  } else if (memcmp(Header->e_ident, ELFMAG, SELFMAG) == 0 &&
             Header->e_phoff + Header->e_phnum * sizeof(ElfW(Phdr)) <=
                 pageSize()) {
    Binary.dlpi_phdr = reinterpret_cast<const ElfW(Phdr) *>(
        reinterpret_cast<const char *>(Header) + Header->e_phoff);
    Binary.dlpi_phnum = Header->e_phnum;
  }
  uint32_t Size = 0;
  return findNote(Binary, Owner, Type, Size);
}
#else
const char *findNoteBeside(const void *, const char *, uint32_t) {
  return nullptr;
}
#endif

} // namespace xpgo::runtime
