//===- Loader.cpp - The program and its libraries, as loaded --------------===//

#include "Loader.h"
#include <link.h>
#include <sys/auxv.h>

/// Null if the headers are not loaded. gold cannot link it if it is hidden too.
extern "C" [[gnu::weak]] const ElfW(Ehdr) __ehdr_start;

namespace xpgo::runtime {

using ProgramHeader = const ElfW(Phdr);

static Span<ProgramHeader> segmentsOf(const dl_phdr_info &Binary) {
  return {Binary.dlpi_phdr, Binary.dlpi_phdr + Binary.dlpi_phnum};
}

static Span<const char> bytesOf(const dl_phdr_info &Binary,
                                ProgramHeader &Part) {
  auto *Begin = reinterpret_cast<const char *>(Binary.dlpi_addr + Part.p_vaddr);
  return {Begin, Begin + Part.p_memsz};
}

static Span<const char> findNote(const dl_phdr_info &Binary, const char *Owner,
                                 uint32_t Type) {
  for (ProgramHeader &Part : segmentsOf(Binary)) {
    if (Part.p_type != PT_NOTE)
      continue;
    const char *Notes = bytesOf(Binary, Part).Begin;
    uint64_t Alignment = Part.p_align == 8 ? 8 : 4;
    for (uint64_t At = 0; At + sizeof(ElfW(Nhdr)) <= Part.p_memsz;) {
      const auto &Note = *reinterpret_cast<const ElfW(Nhdr) *>(Notes + At);
      uint64_t Contents = alignTo(At + sizeof(Note) + Note.n_namesz, Alignment);
      if (Note.n_type == Type && Note.n_namesz == lengthOf(Owner) + 1 &&
          equalBytes(Notes + At + sizeof(Note), Owner, Note.n_namesz))
        return {Notes + Contents, Notes + Contents + Note.n_descsz};
      At = alignTo(Contents + Note.n_descsz, Alignment);
    }
  }
  return {};
}

/// Stops when \p Visit returns true.
template <typename Visitor> static void forEachBinary(Visitor Visit) {
  dl_iterate_phdr(
      [](dl_phdr_info *Binary, size_t, void *Context) -> int {
        return (*static_cast<Visitor *>(Context))(*Binary);
      },
      &Visit);
}

static dl_phdr_info describe(const ElfW(Ehdr) & Header) {
  auto Start = reinterpret_cast<uintptr_t>(&Header);
  dl_phdr_info Binary = {};
  Binary.dlpi_phdr = reinterpret_cast<ProgramHeader *>(Start + Header.e_phoff);
  Binary.dlpi_phnum = Header.e_phnum;
  for (ProgramHeader &Part : segmentsOf(Binary))
    if (Part.p_type == PT_LOAD && !Part.p_offset)
      Binary.dlpi_addr = Start - Part.p_vaddr;
  return Binary;
}

LoadedBinary LoadedBinary::holding(const void *Address) {
  LoadedBinary Found;
  auto Locate = [&](const dl_phdr_info &Binary) {
    for (ProgramHeader &Part : segmentsOf(Binary)) {
      Span<const char> Bytes = bytesOf(Binary, Part);
      if (Part.p_type != PT_LOAD || Address < Bytes.Begin ||
          Address >= Bytes.End)
        continue;
      Span<const char> Id = findNote(Binary, "GNU", NT_GNU_BUILD_ID);
      Found.Segment = Bytes;
      Found.BuildId = {reinterpret_cast<const uint8_t *>(Id.Begin),
                       reinterpret_cast<const uint8_t *>(Id.End)};
      Found.IsProgram =
          reinterpret_cast<uintptr_t>(Binary.dlpi_phdr) == getauxval(AT_PHDR);
      return true;
    }
    return false;
  };
  forEachBinary([&](const dl_phdr_info &Binary) {
    Found.MayFollowUnloading = Binary.dlpi_subs != 0;
    return Locate(Binary);
  });
  // The loader lists nothing to a library that a static program has loaded.
  if (!Found.Segment.Begin && &__ehdr_start)
    Locate(describe(__ehdr_start));
  return Found;
}

void forEachNotedPointer(const char *Owner, uint32_t Type,
                         FunctionRef<void(void *)> Visit) {
  forEachBinary([&](const dl_phdr_info &Binary) {
    if (const char *Note = findNote(Binary, Owner, Type).Begin) {
      const char *Variable = Note + *reinterpret_cast<const int32_t *>(Note);
      if (void *Pointer = *reinterpret_cast<void *const *>(Variable))
        Visit(Pointer);
    }
    return false;
  });
}

} // namespace xpgo::runtime
