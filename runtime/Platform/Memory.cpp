//===- Memory.cpp - Pages from the kernel ---------------------------------===//

#include "Memory.h"
#include "SystemCall.h"
#include <sys/mman.h>

namespace xpgo::runtime {

size_t pageSize() { return getpagesize(); }

size_t mappingAlignment() {
#if defined(__mips__)
  constexpr size_t LargestCacheWay = 32 << 10;
#elif defined(__arm__) || defined(__sparc__)
  constexpr size_t LargestCacheWay = 16 << 10;
#else
  constexpr size_t LargestCacheWay = 0;
#endif
  return max(pageSize(), LargestCacheWay);
}

static char *toAddress(long Result) {
  return Result == -1 ? nullptr : reinterpret_cast<char *>(Result);
}

char *mapPages(void *Address, size_t Size, int Access, int Flags,
               int Descriptor, uint64_t Offset) {
#if defined(__s390x__) && defined(__GLIBC__)
  // This kernel takes the arguments in memory. musl puts them there itself.
  uint64_t Arguments[] = {uintptr_t(Address),   Size,
                          uint64_t(Access),     uint64_t(Flags),
                          uint64_t(Descriptor), Offset};
  return toAddress(systemCall(SYS_mmap, Arguments));
#elif defined(SYS_mmap2)
  return toAddress(systemCall(SYS_mmap2, Address, Size, Access, Flags,
                              Descriptor, uint32_t(Offset / 4096)));
#else
  return toAddress(
      systemCall(SYS_mmap, Address, Size, Access, Flags, Descriptor, Offset));
#endif
}

static char *mapZeros(void *Address, size_t Size) {
  return mapPages(Address, Size, PROT_READ | PROT_WRITE,
                  MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE |
                      (Address ? MAP_FIXED : 0));
}

char *allocate(size_t Size) { return mapZeros(nullptr, Size); }

char *allocateDense(size_t &Size) {
  constexpr size_t HugePage = 2 << 20;
  if (Size >= HugePage / 8)
    Size = alignTo(Size, HugePage);
  char *Memory = allocate(Size);
  if (Memory)
    systemCall(SYS_madvise, Memory, Size, MADV_HUGEPAGE);
  return Memory;
}

char *allocateShared(size_t Size) {
  return mapPages(nullptr, Size, PROT_READ | PROT_WRITE,
                  MAP_SHARED | MAP_ANONYMOUS);
}

char *allocateAligned(size_t Size) {
  Size = alignTo(Size, pageSize());
  size_t Slack = mappingAlignment() - pageSize();
  char *Wide = allocate(Size + Slack);
  if (!Wide)
    return nullptr;
  size_t Before = -reinterpret_cast<uintptr_t>(Wide) % mappingAlignment();
  release(Wide, Before);
  release(Wide + Before + Size, Slack - Before);
  return Wide + Before;
}

void release(void *Memory, size_t Size) {
  if (Memory && Size)
    systemCall(SYS_munmap, Memory, Size);
}

void replaceWithZeros(void *Memory, size_t Size) {
  if (Memory && Size)
    mapZeros(Memory, Size);
}

bool moveMapping(void *Mapping, size_t Size, void *Address) {
  return systemCall(SYS_mremap, Mapping, Size, Size,
                    MREMAP_MAYMOVE | MREMAP_FIXED, Address) != -1;
}

char *duplicateMapping(void *Mapping, size_t Size) {
  return toAddress(systemCall(SYS_mremap, Mapping, 0, Size, MREMAP_MAYMOVE, 0));
}

Pages::Pages(size_t Size, Timing When) : Size(Size) {
  if (When == AtOnce)
    provide();
}

char *Pages::provide() { return isMissing() ? Bytes = allocate(Size) : Bytes; }

// These two forget first, or the child of a fork could unmap the pages again.

void Pages::takeFrom(Pages &Other) {
  clear();
  Bytes = __atomic_exchange_n(&Other.Bytes, nullptr, __ATOMIC_RELAXED);
}

void Pages::clear() {
  release(__atomic_exchange_n(&Bytes, nullptr, __ATOMIC_RELAXED), Size);
}

} // namespace xpgo::runtime
