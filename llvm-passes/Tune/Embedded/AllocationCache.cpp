//===- AllocationCache.cpp - Reuse small blocks without calling libc ------===//
//
// glibc keeps seven freed blocks of each size for a thread, two calls deep.
// This keeps more, and is small enough to inline. Every block is still glibc's,
// so code that knows nothing of the cache may free or resize it.
//
// A freed block's size is read from glibc's header. So the cache stays off
// until a constructor has seen that the allocator is glibc's and is laid out as
// expected. That rules out sanitizers, Valgrind and replaced functions.
//
// It makes the checks of glibc's own cache: links are masked with their own
// address, blocks must be aligned, and a key in each shows a second free.
//
//===----------------------------------------------------------------------===//

#include "Import.h"

/// As Elf64_Phdr.
struct Segment {
  Word TypeAndFlags, Offset, Address, PhysicalAddress, FileSize, Size, Align;
};

/// As dl_phdr_info.
struct Binary {
  Word Base;
  const char *Path;
  const Segment *Segments;
  unsigned short NumSegments;
  Word NumLoads, NumUnloads, ThreadLocalsId;
  void *ThreadLocals;
};

void *systemMalloc(Word) noexcept IMPORT(malloc);
void *systemCalloc(Word, Word) noexcept IMPORT(calloc);
void *systemRealloc(void *, Word) noexcept IMPORT(realloc);
void systemFree(void *) noexcept IMPORT(free);
void *systemNew(Word) IMPORT(_Znwm);
void *systemNewArray(Word) IMPORT(_Znam);
void systemDelete(void *) noexcept IMPORT(_ZdlPv);
void systemDeleteArray(void *) noexcept IMPORT(_ZdaPv);
void systemDeleteSized(void *, Word) noexcept IMPORT(_ZdlPvm);
void systemDeleteArraySized(void *, Word) noexcept IMPORT(_ZdaPvm);
Word usableSize(void *) noexcept IMPORT(malloc_usable_size);
int anyBinary(Word (*)(Binary *, Word, void *), void *) noexcept
    IMPORT(dl_iterate_phdr);
char *findText(const char *, const char *) noexcept IMPORT(strstr);
int createKey(unsigned *, void (*)(void *)) noexcept IMPORT(pthread_key_create);
int deleteKey(Word) noexcept IMPORT(pthread_key_delete);
int setSpecific(Word, void *) noexcept IMPORT(pthread_setspecific);
long writeBytes(Word, const char *, Word) noexcept IMPORT(write);
[[noreturn]] void abortProgram() noexcept IMPORT(abort);

#define SHARED inline __attribute__((noinline, cold))
#define INLINE static inline __attribute__((always_inline))

// Objects from any release of xpgo may share these, so a new layout needs a new
// name.
namespace xpgo::allocation1 {

constexpr Word HeaderSize = 8;
constexpr Word Alignment = 16;
constexpr Word MinChunk = 32;
constexpr Word NumLists = 34;
constexpr Word BytesInEachList = 8192;

struct Block {
  Word MaskedNext;
  Word Key;
};

/// A chunk is a block with its header. List N holds chunks of 16 * N bytes.
struct Cache {
  Block *First[NumLists];
  Word Room[NumLists];
  Word Key;
};

/// The fast paths' first tests, which nothing passes while the cache is off.
inline Word SizeLimit = 0;
inline Word AddressFloor = ~0UL;

/// Neither has any room, so neither is ever written.
inline Cache Unopened, Closed;
/// Volatile, since a fibre may come back from any call on another thread.
inline thread_local Cache *volatile Own = &Unopened;
inline unsigned ThreadEndKey;

INLINE Word listFor(Word Size) {
  Word Chunk = Size + HeaderSize + Alignment - 1;
  return (Chunk < MinChunk ? MinChunk : Chunk) / Alignment;
}

INLINE Word listOf(void *Address) {
  return static_cast<volatile Word *>(Address)[-1] / Alignment;
}

INLINE Word mask(const Block *Holder, Word Link) {
  return Link ^ (reinterpret_cast<Word>(Holder) >> 12);
}

[[noreturn]] SHARED void reportCorruption() noexcept {
  static constexpr char Message[] =
      "a heap block was freed twice, or written after it was freed\n";
  writeBytes(2, Message, sizeof Message - 1);
  abortProgram();
}

INLINE Block *after(const Block *Freed) {
  Word Next = mask(Freed, Freed->MaskedNext);
  if (Next % Alignment) [[unlikely]]
    reportCorruption();
  return reinterpret_cast<Block *>(Next);
}

SHARED void close(void *) noexcept {
  Cache *Lists = Own;
  Own = &Closed;
  if (Lists == &Unopened || Lists == &Closed)
    return;
  for (Block *Next : Lists->First)
    while (Block *Freed = Next) {
      Next = after(Freed);
      Freed->Key = 0;
      systemFree(Freed);
    }
  systemFree(Lists);
}

INLINE void open() noexcept {
  Own = &Closed;
  auto *Lists = static_cast<Cache *>(systemCalloc(1, sizeof(Cache)));
  // The first may fill glibc's cache, and the second leaves room in it.
  void *Spare = systemMalloc(sizeof(Block));
  auto *Sample = static_cast<Block *>(systemMalloc(sizeof(Block)));
  systemFree(Sample);
  if (Lists && Sample && !setSpecific(ThreadEndKey, Lists)) {
    // With glibc's own key, a block that is in its cache is noticed too.
    Lists->Key = static_cast<volatile Block *>(Sample)->Key;
    for (Word List = listFor(0); List < NumLists; ++List)
      Lists->Room[List] = BytesInEachList / (List * Alignment);
    Own = Lists;
  } else {
    systemFree(Lists);
  }
  systemFree(Spare);
}

/// For a thread's first free, and for a block that has the key, which a
/// program's own data can have by chance. The operators only call `free` too.
SHARED void freeWithCare(Block *Suspect) noexcept {
  if (Own == &Unopened)
    open();
  for (Block *Freed = Own->First[listOf(Suspect)]; Freed; Freed = after(Freed))
    if (Freed == Suspect)
      reportCorruption();
  systemFree(Suspect);
}

INLINE void *take(Word Size) {
  if (Size >= SizeLimit) [[unlikely]]
    return nullptr;
  Cache *Lists = Own;
  Word List = listFor(Size);
  Block *Freed = Lists->First[List];
  if (!Freed)
    return nullptr;
  Lists->First[List] = after(Freed);
  ++Lists->Room[List];
  Freed->Key = 0;
  return Freed;
}

INLINE bool keep(void *Address) {
  auto Number = reinterpret_cast<Word>(Address);
  if (Number <= AddressFloor || Number % Alignment) [[unlikely]]
    return false;
  Word List = listOf(Address);
  if (List >= NumLists) [[unlikely]]
    return false;
  Cache *Lists = Own;
  auto *Freed = static_cast<Block *>(Address);
  bool IsFull = !Lists->Room[List];
  if (Freed->Key == Lists->Key || (IsFull && Lists == &Unopened)) [[unlikely]]
    return freeWithCare(Freed), true;
  if (IsFull)
    return false;
  --Lists->Room[List];
  *Freed = {mask(Freed, reinterpret_cast<Word>(Lists->First[List])),
            Lists->Key};
  Lists->First[List] = Freed;
  return true;
}

/// Finds the binary that holds an address.
struct Search {
  Word Address;
  const char *Path = "";
  bool HasThreadLocals = false;

  [[gnu::cold]] static Word visit(Binary *Loaded, Word, void *Opaque) noexcept {
    auto *Self = static_cast<Search *>(Opaque);
    for (Word Index = 0; Index < Loaded->NumSegments; ++Index)
      if (const Segment &Part = Loaded->Segments[Index];
          Self->Address - Loaded->Base - Part.Address < Part.Size) {
        Self->Path = Loaded->Path;
        Self->HasThreadLocals = Loaded->ThreadLocals;
        return true;
      }
    return false;
  }
};

/// True too if nothing in the program defines \p Function.
SHARED bool comesFrom(Word Function, const char *Library) noexcept {
  Search Holder{Function};
  return !Function ||
         (anyBinary(Search::visit, &Holder) && findText(Holder.Path, Library));
}

/// dlclose could not take other threads' blocks back. A library from dlopen
/// gets its thread-local variables at their first use, and others at once.
INLINE bool wasLoadedAtStart() {
  Search Holder{reinterpret_cast<Word>(&SizeLimit)};
  anyBinary(Search::visit, &Holder);
  return Holder.HasThreadLocals;
}

template <typename... Functions>
INLINE bool comeFrom(const char *Library, Functions *...Each) {
  return (comesFrom(reinterpret_cast<Word>(Each), Library) && ...);
}

SHARED bool operatorsComeFrom(const char *Library) noexcept {
  return comeFrom(Library, systemNew, systemNewArray, systemDelete,
                  systemDeleteArray, systemDeleteSized, systemDeleteArraySized);
}

INLINE bool isExpectedAllocator() {
  if (!anyBinary || !findText || !createKey ||
      !comeFrom("/libc.so.6", systemMalloc, systemCalloc, systemRealloc,
                systemFree) ||
      !(operatorsComeFrom("/libstdc++.so") || operatorsComeFrom("/libc++")))
    return false;
  constexpr Word Size = 41;
  void *Sample = systemMalloc(Size);
  bool AsExpected =
      usableSize(Sample) == listFor(Size) * Alignment - HeaderSize &&
      listOf(Sample) == listFor(Size);
  systemFree(Sample);
  return AsExpected;
}

// Each object file that uses the cache calls these two.

inline bool Tried = false;

[[gnu::constructor(101), gnu::used]] SHARED void turnOn() {
  if (Tried)
    return;
  Tried = true;
  if (!isExpectedAllocator() || !wasLoadedAtStart() ||
      createKey(&ThreadEndKey, close))
    return;
  SizeLimit = (NumLists - 1) * Alignment - HeaderSize + 1;
  AddressFloor = 0;
}

/// In case a library from dlopen used its thread-local variables before its
/// constructors ran: a thread's end must not call into it once it has gone.
[[gnu::destructor, gnu::used]] SHARED void turnOff() {
  if (!SizeLimit)
    return;
  SizeLimit = 0;
  AddressFloor = ~0UL;
  deleteKey(ThreadEndKey);
  close(nullptr);
}

// The pass puts each of these in place of the function that its symbol names.
#define CACHED(Name) asm("__xpgo_cached1_" #Name)

void *cachedMalloc(Word Size) CACHED(malloc);
void *cachedMalloc(Word Size) { return take(Size) ?: systemMalloc(Size); }

void *cachedCalloc(Word Count, Word Each) CACHED(calloc);
void *cachedCalloc(Word Count, Word Each) {
  Word Size;
  void *Reused =
      __builtin_mul_overflow(Count, Each, &Size) ? nullptr : take(Size);
  return Reused ? __builtin_memset(Reused, 0, Size) : systemCalloc(Count, Each);
}

void *cachedRealloc(void *Old, Word Size) CACHED(realloc);
void *cachedRealloc(void *Old, Word Size) {
  return (Old ? nullptr : take(Size)) ?: systemRealloc(Old, Size);
}

void *cachedNew(Word Size) CACHED(_Znwm);
void *cachedNew(Word Size) { return take(Size) ?: systemNew(Size); }

void *cachedNewArray(Word Size) CACHED(_Znam);
void *cachedNewArray(Word Size) { return take(Size) ?: systemNewArray(Size); }

void cachedFree(void *Address) CACHED(free);
void cachedFree(void *Address) {
  if (!keep(Address))
    systemFree(Address);
}

void cachedDelete(void *Address) CACHED(_ZdlPv);
void cachedDelete(void *Address) {
  if (!keep(Address))
    systemDelete(Address);
}

void cachedDeleteArray(void *Address) CACHED(_ZdaPv);
void cachedDeleteArray(void *Address) {
  if (!keep(Address))
    systemDeleteArray(Address);
}

void cachedDeleteSized(void *Address, Word Size) CACHED(_ZdlPvm);
void cachedDeleteSized(void *Address, Word Size) {
  if (!keep(Address))
    systemDeleteSized(Address, Size);
}

void cachedDeleteArraySized(void *Address, Word Size) CACHED(_ZdaPvm);
void cachedDeleteArraySized(void *Address, Word Size) {
  if (!keep(Address))
    systemDeleteArraySized(Address, Size);
}

} // namespace xpgo::allocation1
