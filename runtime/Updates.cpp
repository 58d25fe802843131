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
// signal frame, which no call tells of, so the stacks are searched for a word:
//
// 1. that points into exactly such a sequence, as no return address can;
// 2. beside which the base register would be saved, and points into the shard;
// 3. and the stack pointer too, and points just above, on the usual stack.
//
//===----------------------------------------------------------------------===//

#include "Updates.h"
#include "Runtime.h"
#include "Stacks.h"
#include "UpdateEncodings.h"
#include <string.h>

namespace xpgo::runtime {

static uint64_t fetch(uintptr_t Code, unsigned Size) {
  uint32_t First = 0;
  uint16_t Rest = 0;
  memcpy(&First, reinterpret_cast<const void *>(Code), sizeof(First));
  if (Size == sizeof(First))
    return First;
  memcpy(&Rest, reinterpret_cast<const void *>(Code + 4), sizeof(Rest));
  return uint64_t{First} << 16 | Rest;
}

static bool addsTo(uint32_t Register, uintptr_t Code,
                   const AddEncoding (&Adds)[2]) {
  bool Matches = false;
  for (const AddEncoding &Add : Adds)
    Matches |= Add.Bits && (fetch(Code, 4) & ~Add.FreeField) ==
                               (Add.Bits | Register * Add.ValueFields);
  return Matches;
}

static bool startsSequence(uintptr_t Code, const Encoding &Kind,
                           const OwnBinary &Binary) {
  auto Begin = reinterpret_cast<uintptr_t>(Binary.CodeBegin);
  auto End = reinterpret_cast<uintptr_t>(Binary.CodeEnd);
  if (Code < Begin + 4 || Code >= End ||
      End - Code < Kind.storeOffset() + Kind.Size)
    return false;
  uint64_t Load = fetch(Code, Kind.Size);
  uint32_t Value = Load >> Kind.ValueShift & Kind.RegisterMask;
  return (Load & Kind.Mask) == Kind.Load &&
         addsTo(Value, Code + Kind.Size, Kind.Adds) &&
         (!Kind.Seconds[0].Bits ||
          addsTo(Value, Code + Kind.Size + 4, Kind.Seconds)) &&
         fetch(Code + Kind.storeOffset(), Kind.Size) == storeFor(Kind, Load) &&
         !callsWithDelay(fetch(Code - 4, 4));
}

/// If \p Place holds a signal frame's saved address.
static uintptr_t savedRegister(const StackReader &Stack, uintptr_t Place,
                               int Number) {
  constexpr int SparcWindow = -56, SparcBias = 2047;
  int Index =
      Number - Frame.Code + (Frame.IsSparc && Number >= 16 ? SparcWindow : 0);
  SavedRegister Saved = 0;
  Stack.copy(Place + Index * sizeof(Saved), &Saved, sizeof(Saved));
  return Saved +
         (Frame.IsSparc && Number == Frame.StackPointer ? SparcBias : 0);
}

namespace {

/// The updates that are to start again.
struct Stale {
  const OwnBinary &Binary;
  uintptr_t LeastBase;
  size_t NumBases;
};

} // namespace

static void restart(const StackReader &Stack, uintptr_t Place,
                    SavedRegister Word, const Encoding &Kind, unsigned Progress,
                    const Stale &Wanted) {
  constexpr size_t MaxFrameSize = 256 << 10;
  uintptr_t Code = Word - Progress;
  if (!startsSequence(Code, Kind, Wanted.Binary) ||
      (savedRegister(Stack, Place, Frame.StackPointer) - Place > MaxFrameSize &&
       Stack.readsUsualCallers()))
    return;
  int Base = fetch(Code, Kind.Size) >> Kind.BaseShift & Kind.RegisterMask;
  if (savedRegister(Stack, Place, Base) - Wanted.LeastBase >= Wanted.NumBases)
    return;
  // It may be a dead frame, whose memory has found another use since the copy.
  constexpr bool IsInSecondHalf = sizeof(SavedRegister) > sizeof(uintptr_t) &&
                                  __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__;
  auto *Saved = reinterpret_cast<uintptr_t *>(Place) + IsInSecondHalf;
  if (replaceIf<AnyThread>(Saved[0], Word, Code) && Frame.IsSparc)
    Saved[1] -= Progress;
}

/// It would report the stack's unset bytes, and it splits no update.
static bool isUnderValgrind() {
  const char *Preloaded = environment("LD_PRELOAD");
  return Preloaded && strstr(Preloaded, "vgpreload");
}

static void restartInBlock(const StackReader &Stack, const void *Context) {
  const Stale &Wanted = *static_cast<const Stale *>(Context);
  auto Begin = reinterpret_cast<uintptr_t>(Wanted.Binary.CodeBegin);
  size_t CodeSize = Wanted.Binary.CodeEnd - Wanted.Binary.CodeBegin;
  for (size_t Offset = 0; Offset < StackReader::BlockSize;
       Offset += sizeof(SavedRegister)) {
    SavedRegister Word =
        *reinterpret_cast<const SavedRegister *>(Stack.block() + Offset);
    if (static_cast<uintptr_t>(Word) - Begin >= CodeSize)
      continue;
    for (const Encoding &Kind : Encodings)
      for (unsigned Done = Kind.Size; Done <= Kind.storeOffset(); Done += 4)
        restart(Stack, Stack.address() + Offset, Word, Kind, Done, Wanted);
  }
}

static void restartAll(const Stale &Wanted) {
  if (Encodings[0].Mask && !isUnderValgrind())
    StackReader(restartInBlock, &Wanted)
        .readAll(reinterpret_cast<uintptr_t>(__builtin_frame_address(0)));
}

void restartUpdates(const Shard &Changing) {
  if (isCaller(Changing.holder().Thread))
    restartAll({Changing.Layout->records().binary(),
                reinterpret_cast<uintptr_t>(Changing.Contents.bytes()),
                Changing.Layout->size()});
}

void restartUpdates(const uint64_t &Carried) {
  constexpr size_t MaxOffset = 32 << 10;
  if (const Runtime *Started = Runtime::get())
    restartAll({Started->layout().records().binary(),
                reinterpret_cast<uintptr_t>(&Carried) - MaxOffset,
                2 * MaxOffset + sizeof(Carried)});
}

} // namespace xpgo::runtime
