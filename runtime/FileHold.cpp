//===- FileHold.cpp - Map part of a file again without opening it ---------===//

#include "FileHold.h"
#include <sys/mman.h>

namespace xpgo::runtime {

FileHold::FileHold(const File &Open, char *Path, uint64_t Offset)
    : Lead(Offset ? pageSize() : 0),
      Shared(Open.map(Offset - Lead, pageSize())) {
  // Opened anew if it can be, so that the copy will keep no lock.
  File Again(Path, File::Existing);
  bool IsSame = Again.status().Identity == Open.status().Identity;
  Private = (IsSame ? Again : Open).mapSealed(Offset);
}

/// Before it is unmapped, or a forked child could unmap what came there next.
static char *forget(char *&Page) {
  return __atomic_exchange_n(&Page, nullptr, __ATOMIC_SEQ_CST);
}

void FileHold::destroy() {
  release(forget(Shared), pageSize());
  release(forget(Private), pageSize());
}

/// An \p OldSize of 0 makes a second mapping.
static char *lengthen(char *Mapping, size_t OldSize, size_t Size) {
  void *Longer =
      Mapping ? mremap(Mapping, OldSize, Size, MREMAP_MAYMOVE) : MAP_FAILED;
  if (Longer != MAP_FAILED)
    return static_cast<char *>(Longer);
  if (OldSize)
    release(Mapping, OldSize);
  return nullptr;
}

char *FileHold::map(size_t Size) {
  if (char *Second = Lead ? nullptr : lengthen(Shared, 0, Size))
    return Second;
  char *Whole = lengthen(forget(Shared), pageSize(), Lead + Size);
  if (Lead)
    Shared = Whole;
  return Whole ? Whole + Lead : nullptr;
}

/// Until then, a private mapping shows later changes to its file.
static void copyPagesNow(char *Mapping, size_t Size) {
  // By a write that cannot undo another thread's.
  for (size_t Page = 0, Step = pageSize(); Page < Size; Page += Step) {
    auto *Word = reinterpret_cast<uint32_t *>(Mapping + Page);
    uint32_t Seen = 0;
    while (!__atomic_compare_exchange_n(Word, &Seen, Seen, /*weak=*/true,
                                        __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
    }
  }
}

bool FileHold::mapPrivateCopy(size_t Size, char *Address) {
  char *Copy = lengthen(forget(Private), pageSize(), Size);
  if (!Copy)
    return false;
  munlock(Copy, Size); // After mlockall, its pages would be copied too early.
  if (mprotect(Copy, Size, PROT_READ | PROT_WRITE) != 0 ||
      !moveMapping(Copy, Size, Address)) {
    release(Copy, Size);
    return false;
  }
  copyPagesNow(Address, Size);
  return true;
}

} // namespace xpgo::runtime
