//===- Binaries.cpp - The program and its libraries, as loaded ------------===//

#include "Binaries.h"
#include "System.h"
#include <dlfcn.h>
#include <link.h>
#include <string.h>
#include <sys/auxv.h>

extern "C" XPGO_OPTIONAL const ElfW(Ehdr) __ehdr_start;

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

/// Empty unless \p Header is followed by its segments, in the same page.
static dl_phdr_info describe(const ElfW(Ehdr) * Header) {
  dl_phdr_info Binary = {};
  if (!Header || memcmp(Header->e_ident, ELFMAG, SELFMAG) != 0 ||
      Header->e_phoff + Header->e_phnum * sizeof(ElfW(Phdr)) > pageSize())
    return Binary;
  auto Start = reinterpret_cast<uintptr_t>(Header);
  Binary.dlpi_phdr = reinterpret_cast<ElfW(Phdr) *>(Start + Header->e_phoff);
  Binary.dlpi_phnum = Header->e_phnum;
  for (unsigned Index = 0; Index < Binary.dlpi_phnum; ++Index)
    if (const ElfW(Phdr) &Segment = Binary.dlpi_phdr[Index];
        Segment.p_type == PT_LOAD && !Segment.p_offset)
      Binary.dlpi_addr = Start - Segment.p_vaddr;
  return Binary;
}

static void findCode(const dl_phdr_info &Binary, OwnBinary &Own) {
  for (unsigned Index = 0; Index < Binary.dlpi_phnum; ++Index) {
    const ElfW(Phdr) &Segment = Binary.dlpi_phdr[Index];
    if (Segment.p_type == PT_LOAD && Segment.p_flags & PF_X &&
        Segment.p_flags & PF_R &&
        Segment.p_memsz > static_cast<size_t>(Own.CodeEnd - Own.CodeBegin)) {
      Own.CodeBegin = startOf(Binary, Segment);
      Own.CodeEnd = Own.CodeBegin + Segment.p_memsz;
    }
  }
}

/// Returns false if \p Address is not in \p Binary.
static bool locate(const void *Address, const dl_phdr_info &Binary,
                   OwnBinary &Own) {
  for (unsigned Index = 0; Index < Binary.dlpi_phnum; ++Index) {
    const ElfW(Phdr) &Segment = Binary.dlpi_phdr[Index];
    const char *Begin = startOf(Binary, Segment);
    if (Segment.p_type != PT_LOAD || Address < Begin ||
        Address >= Begin + Segment.p_memsz)
      continue;
    Own.SegmentBegin = Begin;
    Own.SegmentEnd = Begin + Segment.p_memsz;
    findCode(Binary, Own);
    uint32_t Size = 0;
    if (const char *Id = findNote(Binary, "GNU", NT_GNU_BUILD_ID, Size)) {
      Own.BuildId = reinterpret_cast<const uint8_t *>(Id);
      Own.BuildIdSize = Size;
    }
    return true;
  }
  return false;
}

OwnBinary OwnBinary::around(const void *Address) {
  OwnBinary Own;
  forEachBinary([&](const dl_phdr_info &Binary) {
    // The loader lists it first, in the caller's namespace if it is there.
    Own.IsProgram =
        reinterpret_cast<uintptr_t>(Binary.dlpi_phdr) == getauxval(AT_PHDR);
    Own.NumUnloads = Binary.dlpi_subs;
    Own.HasProgramsLibc |= Own.IsProgram;
    return locate(Address, Binary, Own);
  });
  // It lists nothing to a library that a static program has loaded.
  if (!Own.SegmentBegin)
    locate(Address, describe(&__ehdr_start), Own);
  return Own;
}

const char *findLoadedNote(const char *Owner, uint32_t Type,
                           bool (*Accept)(const char *Contents, const void *),
                           const void *Context) {
  const char *Found = nullptr;
  forEachBinary([&](const dl_phdr_info &Binary) {
    uint32_t Size = 0;
    const char *Contents = findNote(Binary, Owner, Type, Size);
    if (Contents && Accept(Contents, Context))
      Found = Contents;
    return Found != nullptr;
  });
  return Found;
}

#ifdef DLFO_STRUCT_HAS_EH_DBASE
const char *findNoteBeside(const void *Address, const char *Owner,
                           uint32_t Type) {
  dl_find_object Found;
  if (_dl_find_object(const_cast<void *>(Address), &Found) != 0)
    return nullptr;
  dl_phdr_info Binary = {};
  if (*Found.dlfo_link_map->l_name) {
    Binary = describe(static_cast<ElfW(Ehdr) *>(Found.dlfo_map_start));
  } else { // The program, which may be found in pieces.
    Binary.dlpi_addr = Found.dlfo_link_map->l_addr;
    Binary.dlpi_phdr = reinterpret_cast<ElfW(Phdr) *>(getauxval(AT_PHDR));
    Binary.dlpi_phnum = getauxval(AT_PHNUM);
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
