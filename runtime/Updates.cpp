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
// signal frame, which no call tells of, so the stack is searched for a word:
//
// 1. that points into exactly such a sequence, as no return address can;
// 2. beside which the base register would be saved, and points into the shard;
// 3. and the stack pointer too, and points just above.
//
//===----------------------------------------------------------------------===//

#include "Updates.h"
#include "UpdateEncodings.h"
#include <fcntl.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace xpgo::runtime {

static constexpr long Block = 4096; ///< No page is smaller.
/// What the handler's own frames, and the kernel's, may take.
static constexpr size_t MaxDepth = 256 << 10;

namespace {

/// Copied through a pipe, which stops at the first page that cannot be read:
/// where a fibre's stack ends is not known.
class StackCopy {
public:
  explicit StackCopy(uintptr_t From);
  ~StackCopy() { release(Bytes, MaxDepth); }
  StackCopy(const StackCopy &) = delete;

  bool holds(uintptr_t Address) const { return Address - Begin < Size; }
  /// The word \p Index after \p Address, or 0 if that was not copied.
  uintptr_t at(uintptr_t Address, int Index = 0) const {
    Address += Index * sizeof(SavedRegister);
    return holds(Address)
               ? *reinterpret_cast<SavedRegister *>(Bytes + (Address - Begin))
               : 0;
  }

private:
  uintptr_t Begin;
  char *Bytes = allocate<char>(MaxDepth);
  size_t Size = 0;
};

} // namespace

/// Sanitizers would check libc's write().
StackCopy::StackCopy(uintptr_t From) : Begin(From / Block * Block) {
  int Pipe[2];
  if (!Bytes || syscall(SYS_pipe2, Pipe, O_CLOEXEC | O_NONBLOCK) != 0)
    return;
  // A thread's stack ends at its descriptor.
  while (Size < MaxDepth && Size < addressOf(pthread_self()) - Begin &&
         syscall(SYS_write, Pipe[1], Begin + Size, Block) == Block &&
         syscall(SYS_read, Pipe[0], Bytes + Size, Block) == Block)
    Size += Block;
  syscall(SYS_close, Pipe[0]);
  syscall(SYS_close, Pipe[1]);
}

static uint64_t fetch(uintptr_t Code, unsigned Size) {
  uint32_t First = 0;
  uint16_t Rest = 0;
  memcpy(&First, reinterpret_cast<const void *>(Code), sizeof(First));
  if (Size == sizeof(First))
    return First;
  memcpy(&Rest, reinterpret_cast<const void *>(Code + 4), sizeof(Rest));
  return uint64_t{First} << 16 | Rest;
}

static bool startsSequence(uintptr_t Code, const Encoding &Kind,
                           const OwnBinary &Binary) {
  auto Begin = reinterpret_cast<uintptr_t>(Binary.CodeBegin);
  auto End = reinterpret_cast<uintptr_t>(Binary.CodeEnd);
  if (Code < Begin + 4 || Code >= End || End - Code < 2U * Kind.Size + 4)
    return false;
  uint64_t Load = fetch(Code, Kind.Size);
  uint32_t Value = Load >> Kind.ValueShift & Kind.RegisterMask;
  bool Adds = false;
  for (const AddEncoding &Add : Kind.Adds)
    Adds |= (fetch(Code + Kind.Size, 4) & ~Add.StepField) ==
            (Add.Bits | Value * Add.ValueFields);
  return (Load & Kind.Mask) == Kind.Load && Adds &&
         fetch(Code + Kind.Size + 4, Kind.Size) == storeFor(Kind, Load) &&
         !callsWithDelay(fetch(Code - 4, 4));
}

/// If \p Place holds a signal frame's saved address.
static uintptr_t savedRegister(const StackCopy &Stack, uintptr_t Place,
                               int Number) {
  constexpr int SparcWindow = -56, SparcBias = 2047;
  if (!Frame.IsSparc)
    return Stack.at(Place, Number - Frame.Code);
  return Stack.at(Place,
                  Number - Frame.Code + (Number < 16 ? 0 : SparcWindow)) +
         (Number == Frame.StackPointer ? SparcBias : 0);
}

static void restart(const StackCopy &Stack, uintptr_t Place,
                    const Encoding &Kind, unsigned Progress,
                    const Shard &Changing) {
  uintptr_t Code = Stack.at(Place) - Progress;
  if (!startsSequence(Code, Kind, Changing.Layout->records().binary()) ||
      (savedRegister(Stack, Place, Frame.StackPointer) - Place > MaxDepth &&
       !isOnSignalStack()))
    return;
  int Base = fetch(Code, Kind.Size) >> Kind.BaseShift & Kind.RegisterMask;
  if (savedRegister(Stack, Place, Base) -
          reinterpret_cast<uintptr_t>(Changing.Contents.bytes()) >=
      Changing.Layout->size())
    return;
  auto *Saved = reinterpret_cast<SavedRegister *>(Place);
  Saved[0] -= Progress;
  if (Frame.IsSparc)
    Saved[1] -= Progress;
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
  auto Place = reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
  for (StackCopy Stack(Place); Stack.holds(Place);
       Place += sizeof(SavedRegister)) {
    for (const Encoding &Kind : Encodings) {
      restart(Stack, Place, Kind, Kind.Size, Changing);
      restart(Stack, Place, Kind, Kind.Size + 4, Changing);
    }
  }
}

} // namespace xpgo::runtime
