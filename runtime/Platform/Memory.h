//===- Memory.h - Pages from the kernel -----------------------------------===//

#ifndef XPGO_RUNTIME_PLATFORM_MEMORY_H
#define XPGO_RUNTIME_PLATFORM_MEMORY_H

#include "Bytes.h"

namespace xpgo::runtime {

size_t pageSize();
/// Where the data cache has aliases, a shared mapping's address and its offset
/// in the file must agree modulo this. Elsewhere it is the size of a page.
size_t mappingAlignment();

// All of these need a SignalGuard.

/// mmap, but it returns null if it fails.
char *mapPages(void *Address, size_t Size, int Access, int Flags,
               int Descriptor = -1, uint64_t Offset = 0);

/// Zeroed pages, which cost nothing until they are written. It may be null.
char *allocate(size_t Size);
/// The same for pages that will nearly all be written. Huge ones are asked for,
/// which cost a fraction of the faults, so it may raise \p Size.
char *allocateDense(size_t &Size);
/// Zeroed pages at an address that a mapped file can take over later.
char *allocateAligned(size_t Size);
/// Zeroed pages, shared with the children that this process forks.
char *allocateShared(size_t Size);
/// \p Memory may be null. It leaves errno alone.
void release(void *Memory, size_t Size);
/// Puts zeroed pages in the place of any that code may still write to.
void replaceWithZeros(void *Memory, size_t Size);

/// Replaces what is at \p Address in one step. If it fails, that may be gone.
bool moveMapping(void *Mapping, size_t Size, void *Address);
/// A second mapping of the same part of a file. Emulators cannot make one.
char *duplicateMapping(void *Mapping, size_t Size);

/// Zeroed pages that last no longer than it does.
struct Pages {
  enum Timing : uint8_t { AtOnce, OnDemand };
  explicit Pages(size_t Size, Timing When = AtOnce);
  ~Pages() { clear(); }
  Pages(const Pages &) = delete;

  bool isMissing() const { return Size && !Bytes; }
  /// Allocates them if they are missing. Returns Bytes.
  char *provide();
  /// Releases them, and takes those of \p Other, which are as many.
  void takeFrom(Pages &Other);
  void clear();

  char *Bytes = nullptr;
  const size_t Size;
};

/// A base for classes that `new` makes in pages of their own, or else is null.
struct InOwnPages {
  static void *operator new(size_t Size) noexcept { return allocate(Size); }
  static void operator delete(void *Object, size_t Size) {
    release(Object, Size);
  }
};

} // namespace xpgo::runtime

#endif
