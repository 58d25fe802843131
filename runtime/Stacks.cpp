//===- Stacks.cpp - Read the calling thread's stacks ----------------------===//
//
// A signal's frame can be on:
//
// 1. the running stack, among the older frames;
// 2. the thread's usual stack, if it is running on another;
// 3. a stack that the program has told of (StackMap.h);
// 4. a fibre that was running when the signal stack was entered.
//
// No call that a signal handler may make tells where the usual stack is. But
// the first thread's ends at the kernel's random bytes, and another's at its
// descriptor. Each begins above a page that cannot be read.
//
// System calls are made directly, since sanitizers would check libc's.
//
//===----------------------------------------------------------------------===//

#include "Stacks.h"
#include "Mappings.h"
#include "Peers.h"
#include <errno.h>
#include <sys/auxv.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace xpgo::runtime {

/// How much is read of a fibre's stack, whose end is not known.
static constexpr size_t FibreDepth = 256 << 10;
static constexpr size_t MaxKernelFrame = 16 << 10;

/// Its descriptor is on no stack, though a fibre's may lie just below.
static pthread_t FirstThread;

void noteWhetherFirstThread() {
  auto Frame = reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
  if (threadId() == getpid() && getauxval(AT_RANDOM) - Frame <= MaxStackSize)
    FirstThread = pthread_self();
}

static stack_t signalStack() {
  stack_t Current = {};
  syscall(SYS_sigaltstack, nullptr, &Current);
  return Current;
}

extern "C" void __xpgo_note_stack(const ucontext_t *Fibre) {
  __xpgo_peer.Stacks.add(Fibre ? Fibre->uc_stack : signalStack());
}

StackReader::StackReader(Visitor Visit, const void *Context)
    : Visit(Visit), Context(Context) {}

StackReader::~StackReader() { release(Block, BlockSize); }

template <typename Question> static bool anyStackMap(Question Ask) {
  return Ask(__xpgo_peer.Stacks) ||
         anyPeer([&](const Peer &Other) { return Ask(Other.Stacks); });
}

static bool isOnKnownStack(uintptr_t Frame) {
  return anyStackMap([&](const StackMap &Known) {
    bool IsKnown = false;
    Known.forEachPartOf(Frame, Frame + 1, [&](auto...) { IsKnown = true; });
    return IsKnown;
  });
}

void StackReader::readAll(uintptr_t Frame) {
  // In the child of a fork, any thread has the first's ID.
  uintptr_t Random = getauxval(AT_RANDOM);
  uintptr_t Top = isCaller(FirstThread) ? Random : addressOf(pthread_self());
  uintptr_t OtherTop = threadId() == getpid() ? Random : Top;
  size_t Used = OtherTop - Frame < Top - Frame ? OtherTop - Frame : Top - Frame;
  stack_t Current = signalStack();
  bool IsOnSignalStack = Current.ss_flags & SS_ONSTACK;
  // Another stack may be a variable on the usual one, or lie below its guard.
  ReadsUsualCallers = true;
  bool IsOnUsual = !IsOnSignalStack && Used <= MaxStackSize &&
                   !isOnKnownStack(Frame) && readUpward(Frame, Used);
  ReadsUsualCallers = false;
  if (IsOnUsual &&
      !anyStackMap([](const StackMap &Known) { return !Known.isEmpty(); }))
    return;

  if (IsOnSignalStack)
    readSignalStack(Frame, Current);
  else if (!IsOnUsual)
    readUpward(Frame, FibreDepth);
  if (!IsOnUsual) {
    UsualTops[0] = Top;
    UsualTops[1] = OtherTop == Top ? 0 : OtherTop;
  }
  auto ReadMapping = [](void *Self, uintptr_t Start, uintptr_t End) {
    auto &Reader = *static_cast<StackReader *>(Self);
    Reader.readUsual(Start, End);
    Reader.readKnown(Start, End);
    Reader.readInterruptedFibres(Start, End);
  };
  if (!forEachMemoryMapping(ReadMapping, this))
    for (uintptr_t Each : UsualTops)
      readDownward(Each);
}

bool StackReader::readBlock(uintptr_t Within) {
  Address = Within - Within % BlockSize;
  if (!Block || !copy(Address, Block, BlockSize))
    return false;
  Visit(*this, Context);
  return true;
}

bool StackReader::readUpward(uintptr_t From, size_t Size) {
  for (size_t Done = 0; Done < From % BlockSize + Size; Done += BlockSize)
    if (!readBlock(From + Done))
      return false;
  return true;
}

void StackReader::readDownward(uintptr_t Top) {
  for (size_t Done = 0; Done < MaxStackSize && readBlock(Top - Done);)
    Done += BlockSize;
}

/// Most of a stack is never used, and reading it would cost page tables.
void StackReader::readTouched(uintptr_t From, uintptr_t To) {
  size_t Page = pageSize();
  for (size_t Step = To - From; From < To;) {
    bool IsTouched = !isUntouched(reinterpret_cast<char *>(From), Step);
    if (IsTouched && Step > Page) {
      Step = alignTo(Step / 2, Page);
      continue;
    }
    if (IsTouched)
      readUpward(From, Step);
    From += Step;
    Step = Step < To - From ? Step : To - From;
  }
}

/// A stack may be several mappings in a row.
void StackReader::readUsual(uintptr_t Start, uintptr_t End) {
  RowStart = Start == RowEnd ? RowStart : Start;
  RowEnd = End;
  for (uintptr_t Each : UsualTops) {
    if (Each < Start || Each >= End)
      continue;
    uintptr_t Top = alignTo(Each + 1, pageSize());
    readTouched(Top - RowStart > MaxStackSize ? Top - MaxStackSize : RowStart,
                Top);
  }
}

void StackReader::readKnown(uintptr_t Start, uintptr_t End) {
  anyStackMap([&](const StackMap &Known) {
    Known.forEachPartOf(Start, End,
                        [&](auto From, auto To) { readTouched(From, To); });
    return false;
  });
}

void StackReader::readSignalStack(uintptr_t Frame, const stack_t &Stack) {
  uintptr_t Top =
      (reinterpret_cast<uintptr_t>(Stack.ss_sp) + Stack.ss_size) / 8 * 8;
  readUpward(Frame, Top - Frame);
  OldestBegin = reinterpret_cast<uintptr_t *>(
      Top - Frame < MaxKernelFrame ? Frame : Top - MaxKernelFrame);
  OldestEnd = reinterpret_cast<uintptr_t *>(Top);
}

/// The kernel's frame has no fixed place, so any word there that points into
/// this mapping may be the stack pointer that the signal found.
void StackReader::readInterruptedFibres(uintptr_t Start, uintptr_t End) {
  for (uintptr_t Covered = Start; Covered < End;) {
    uintptr_t From = End;
    for (const volatile uintptr_t *Word = OldestBegin; Word < OldestEnd; ++Word)
      if (uintptr_t Each = *Word;
          Each >= Start && Each < From && Each + FibreDepth > Covered)
        From = Each;
    if (From == End)
      return;
    uintptr_t To = End - From < FibreDepth ? End : From + FibreDepth;
    From = From < Covered ? Covered : From;
    readUpward(From, To - From);
    Covered = To;
  }
}

/// The kernel reads a signal set before it refuses the action.
static int errorOfReading(uintptr_t Address) {
  constexpr int NoAction = -1;
  errno = 0;
  syscall(SYS_rt_sigprocmask, NoAction, Address, nullptr, _NSIG / 8);
  return errno;
}

/// An emulator may refuse the action first, and then nothing can be told.
static bool canRead(uintptr_t Address) {
  constexpr uintptr_t Unmapped = 8;
  return errorOfReading(Address - Address % StackReader::BlockSize) == EINVAL &&
         errorOfReading(Unmapped) == EFAULT;
}

/// The kernel is safe even from a thread that unmaps what lies beside a stack,
/// but the program may have no descriptors left.
bool StackReader::copy(uintptr_t From, void *To, size_t Size) const {
  if (Kernel.isOpen())
    return Kernel.copy(From, To, Size);
  if (!canRead(From))
    return false;
  for (size_t Byte = 0; Byte < Size; ++Byte)
    static_cast<char *>(To)[Byte] =
        reinterpret_cast<const volatile char *>(From)[Byte];
  return true;
}

} // namespace xpgo::runtime
