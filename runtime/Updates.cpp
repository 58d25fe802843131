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
// 3. and the stack pointer too, and points just above.
//
//===----------------------------------------------------------------------===//

#include "Updates.h"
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

static void restart(const StackReader &Stack, uintptr_t Place,
                    SavedRegister Word, const Encoding &Kind, unsigned Progress,
                    const Shard &Changing) {
  constexpr size_t MaxFrameSize = 256 << 10;
  uintptr_t Code = Word - Progress;
  if (!startsSequence(Code, Kind, Changing.Layout->records().binary()) ||
      (savedRegister(Stack, Place, Frame.StackPointer) - Place > MaxFrameSize &&
       !Stack.isOnSignalStack()))
    return;
  int Base = fetch(Code, Kind.Size) >> Kind.BaseShift & Kind.RegisterMask;
  if (savedRegister(Stack, Place, Base) -
          reinterpret_cast<uintptr_t>(Changing.Contents.bytes()) >=
      Changing.Layout->size())
    return;
  // It may be a dead frame, whose memory has found another use since the copy.
  auto *Saved = reinterpret_cast<volatile SavedRegister *>(Place);
  if (Saved[0] != Word)
    return;
  Saved[0] = Word - Progress;
  if (Frame.IsSparc)
    Saved[1] = Saved[1] - Progress;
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
  const OwnBinary &Binary = Changing.Layout->records().binary();
  auto Begin = reinterpret_cast<uintptr_t>(Binary.CodeBegin);
  size_t CodeSize = Binary.CodeEnd - Binary.CodeBegin;
  StackReader Stack(reinterpret_cast<uintptr_t>(__builtin_frame_address(0)));
  while (Stack.advance()) {
    for (size_t Offset = 0; Offset < StackReader::BlockSize;
         Offset += sizeof(SavedRegister)) {
      SavedRegister Word =
          *reinterpret_cast<const SavedRegister *>(Stack.block() + Offset);
      if (static_cast<uintptr_t>(Word) - Begin >= CodeSize)
        continue;
      uintptr_t Place = Stack.address() + Offset;
      for (const Encoding &Kind : Encodings) {
        restart(Stack, Place, Word, Kind, Kind.Size, Changing);
        restart(Stack, Place, Word, Kind, Kind.Size + 4, Changing);
      }
    }
  }
}

} // namespace xpgo::runtime
