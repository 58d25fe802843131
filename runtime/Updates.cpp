//===- Updates.cpp - Updates that are half made ---------------------------===//
//
// A handler that forks or resets may have stopped the thread here:
//
//   ld   r5, 16(r4)
//   addi r5, r5, 1     <- the saved address
//   std  r5, 16(r4)
//
// On return it would store the old count. So the saved address is moved back to
// the load, as if the signal had come a little sooner. It is in the kernel's
// signal frame, which no call tells of. The stack is searched for a word that
// points into such a sequence, whose base register was saved beside it and
// points into the shard. Only UpdateSequence.cpp's code stores there.
//
//===----------------------------------------------------------------------===//

#include "Updates.h"
#include <fcntl.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace xpgo::runtime {
namespace {

struct Encoding {
  uint64_t Mask;
  uint64_t Load, Store; ///< Their bits under the mask.
  uint8_t BaseShift, BaseMask;
  uint8_t Size = 4; ///< Of the load and the store. The add takes 4 bytes.
};

} // namespace

// CodeIndex is the saved address's place in a signal frame, from register 0's.
// clang-format off
#if defined(__aarch64__)
static constexpr Encoding Encodings[] = {{0xffc00000, 0xf9400000, 0xf9000000, 5, 31}};
static constexpr int CodeIndex = 32;
#elif defined(__arm__)
static constexpr Encoding Encodings[] = {{0xfff00000, 0xe5900000, 0xe5800000, 16, 15},
                                         {0x0000fff0, 0x0000f8d0, 0x0000f8c0, 0, 15}};
static constexpr int CodeIndex = 15;
#elif defined(__mips64)
static constexpr Encoding Encodings[] = {{0xfc000000, 0xdc000000, 0xfc000000, 21, 31}};
static constexpr int CodeIndex = 72;
#elif defined(__mips__)
static constexpr Encoding Encodings[] = {{0xfc000000, 0x8c000000, 0xac000000, 21, 31}};
static constexpr int CodeIndex = -1;
#elif defined(__powerpc64__)
static constexpr Encoding Encodings[] = {{0xfc000003, 0xe8000000, 0xf8000000, 16, 31}};
static constexpr int CodeIndex = 32;
#elif defined(__powerpc__)
static constexpr Encoding Encodings[] = {{0xfc000000, 0x80000000, 0x90000000, 16, 31}};
static constexpr int CodeIndex = 32;
#elif defined(__riscv) && __riscv_xlen == 64
static constexpr Encoding Encodings[] = {{0x0000707f, 0x00003003, 0x00003023, 15, 31}};
static constexpr int CodeIndex = 0;
#elif defined(__s390x__)
static constexpr Encoding Encodings[] = {{0xff0f000000ff, 0xe30000000004, 0xe30000000024, 28, 15, 6}};
static constexpr int CodeIndex = -1;
#else // Updates are one instruction, or atomic.
static constexpr Encoding Encodings[] = {{}};
static constexpr int CodeIndex = 0;
#endif
// clang-format on

#ifdef __mips__
using SavedRegister = uint64_t;
#else
using SavedRegister = uintptr_t;
#endif

static constexpr long Block = 4096; ///< No page is smaller.

static uint64_t fetch(const Encoding &Kind, const char *Code) {
  uint32_t First = 0;
  uint16_t Rest = 0;
  memcpy(&First, Code, sizeof(First));
  if (Kind.Size == sizeof(First))
    return First;
  memcpy(&Rest, Code + sizeof(First), sizeof(Rest));
  return uint64_t{First} << 16 | Rest;
}

/// With the same operands.
static uint64_t storeFor(const Encoding &Kind, uint64_t Load) {
#ifdef __riscv
  // The value's register and the offset's low bits change places.
  uint64_t Differ = (Load >> 7 ^ Load >> 20) % 32;
  Load ^= Differ << 7 | Differ << 20;
#endif
  return (Load & ~Kind.Mask) | Kind.Store;
}

/// How many bytes into an update of \p Changing the frame would resume, if
/// \p Saved is a frame's saved address. Otherwise 0.
static unsigned progressOf(const Encoding &Kind, const SavedRegister *Saved,
                           Span<const SavedRegister> Stack,
                           const Shard &Changing) {
  const OwnBinary &Binary = Changing.Layout->records().binary();
  unsigned ToStore = Kind.Size + 4;
  const unsigned Choices[] = {Kind.Size, ToStore};
  for (unsigned Progress : Choices) {
    auto *Start = reinterpret_cast<const char *>(
        static_cast<uintptr_t>(*Saved) - Progress);
    if (Start < Binary.CodeBegin || Start >= Binary.CodeEnd ||
        Start + ToStore + Kind.Size > Binary.CodeEnd)
      continue;
    uint64_t Load = fetch(Kind, Start);
    const SavedRegister *Base =
        Saved - CodeIndex + (Load >> Kind.BaseShift & Kind.BaseMask);
    if ((Load & Kind.Mask) == Kind.Load &&
        fetch(Kind, Start + ToStore) == storeFor(Kind, Load) &&
        Base >= Stack.Begin && Base < Stack.End &&
        static_cast<uintptr_t>(*Base) -
                reinterpret_cast<uintptr_t>(Changing.Contents.bytes()) <
            Changing.Layout->size())
      return Progress;
  }
  return 0;
}

/// Through a pipe, which stops at the first page that cannot be read: where a
/// fibre's stack ends is not known. Sanitizers would check libc's write().
/// Returns how much was copied.
static size_t copyReadable(char *To, const char *From, size_t Size) {
  int Pipe[2];
  if (syscall(SYS_pipe2, Pipe, O_CLOEXEC | O_NONBLOCK) != 0)
    return 0;
  size_t Done = 0;
  while (Done < Size &&
         syscall(SYS_write, Pipe[1], From + Done, Block) == Block &&
         syscall(SYS_read, Pipe[0], To + Done, Block) == Block)
    Done += Block;
  syscall(SYS_close, Pipe[0]);
  syscall(SYS_close, Pipe[1]);
  return Done;
}

/// It would report the stack's unset bytes, and it splits no update.
static bool isUnderValgrind() {
  const char *Preloaded = environment("LD_PRELOAD");
  return Preloaded && strstr(Preloaded, "vgpreload");
}

void restartUpdates(const Shard &Changing) {
  if (!Encodings[0].Mask || !isCaller(Changing.holder().Thread) ||
      isUnderValgrind())
    return;
  // The handler's own frames may take this much.
  constexpr size_t MaxDepth = 256 << 10;
  auto Here = reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
  uintptr_t Begin = Here / Block * Block;
  // A thread's stack ends at its descriptor.
  uintptr_t Depth = addressOf(pthread_self()) - Begin;
  auto *Copy = allocate<char>(MaxDepth);
  size_t Size = Copy ? copyReadable(Copy, reinterpret_cast<char *>(Begin),
                                    Depth < MaxDepth ? Depth : MaxDepth)
                     : 0;
  Span<const SavedRegister> Stack = {
      reinterpret_cast<SavedRegister *>(Copy),
      reinterpret_cast<SavedRegister *>(Copy + Size)};
  auto *Real = reinterpret_cast<SavedRegister *>(Begin);
  for (size_t Index = (Here - Begin) / sizeof(*Real); Index < Stack.size();
       ++Index)
    for (const Encoding &Kind : Encodings)
      if (unsigned Progress =
              progressOf(Kind, Stack.Begin + Index, Stack, Changing))
        Real[Index] -= Progress;
  release(Copy, MaxDepth);
}

} // namespace xpgo::runtime
