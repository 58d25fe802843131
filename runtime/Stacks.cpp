//===- Stacks.cpp - Read the calling thread's stacks ----------------------===//
//
// No call that a signal handler may make tells where a stack is. But the first
// thread's ends at the kernel's random bytes, and another's at its descriptor.
// Each begins above a page that cannot be read.
//
// System calls are made directly, since sanitizers would check libc's.
//
//===----------------------------------------------------------------------===//

#include "Stacks.h"
#include "Mappings.h"
#include "Peers.h"
#include <errno.h>
#include <fcntl.h>
#include <sys/auxv.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace xpgo::runtime {

/// How much is read of a fibre's stack, whose end is not known.
static constexpr size_t FibreDepth = 256 << 10;
static constexpr size_t MaxKernelFrame = 16 << 10;

static stack_t signalStack() {
  stack_t Current = {};
  syscall(SYS_sigaltstack, nullptr, &Current);
  return Current;
}

extern "C" void __xpgo_note_stack(const ucontext_t *Fibre) {
  if (StackMap *Own = __xpgo_peer.Stacks)
    Own->add(Fibre ? Fibre->uc_stack : signalStack());
}

StackReader::StackReader(Visitor Visit, const void *Context)
    : Visit(Visit), Context(Context),
      HasPipe(syscall(SYS_pipe2, Pipe, O_CLOEXEC | O_NONBLOCK) == 0) {}

StackReader::~StackReader() {
  release(Block, BlockSize);
  if (HasPipe)
    for (int End : Pipe)
      syscall(SYS_close, End);
}

void StackReader::readAll(uintptr_t Frame) {
  // In the child of a fork, any thread may be the first.
  uintptr_t Descriptor = addressOf(pthread_self());
  uintptr_t FirstTop =
      threadId() == getpid() ? getauxval(AT_RANDOM) : Descriptor;
  size_t Used = FirstTop - Frame < Descriptor - Frame ? FirstTop - Frame
                                                      : Descriptor - Frame;
  bool IsElsewhere = readKnown(*__xpgo_peer.Stacks, Frame);
  forEachPeer([&](const Peer &Other) {
    IsElsewhere |= readKnown(*Other.Stacks, Frame);
  });
  if (stack_t Current = signalStack(); Current.ss_flags & SS_ONSTACK) {
    readSignalStack(Frame, Current);
  } else if (Used > MaxStackSize) {
    readUpward(Frame, FibreDepth);
  } else if (!IsElsewhere) {
    MayBeSignalStack = false;
    return readUpward(Frame, Used);
  }
  // Another handler may have been left on the usual stack.
  readDownward(Descriptor);
  if (FirstTop != Descriptor)
    readDownward(FirstTop);
}

bool StackReader::readBlock(uintptr_t Within) {
  Address = Within - Within % BlockSize;
  if (!Block || !copy(Address, Block, BlockSize))
    return false;
  Visit(*this, Context);
  return true;
}

void StackReader::readUpward(uintptr_t From, size_t Size) {
  for (size_t Done = 0;
       Done < From % BlockSize + Size && readBlock(From + Done);)
    Done += BlockSize;
}

void StackReader::readDownward(uintptr_t Top) {
  for (size_t Done = 0; Done < MaxStackSize && readBlock(Top - Done);)
    Done += BlockSize;
}

bool StackReader::readKnown(const StackMap &Known, uintptr_t Frame) {
  bool HasFrame = false;
  Known.forEachPart([&](uintptr_t Part) {
    HasFrame |= Frame - Part < StackMap::PartSize;
    // Most of a stack is never used, and reading would cost page tables.
    auto *Bytes = reinterpret_cast<char *>(Part);
    if (isUntouched(Bytes, StackMap::PartSize))
      return;
    for (size_t Page = 0; Page < StackMap::PartSize; Page += pageSize())
      if (!isUntouched(Bytes + Page, pageSize()))
        readUpward(Part + Page, pageSize());
  });
  return HasFrame;
}

void StackReader::readSignalStack(uintptr_t Frame, const stack_t &Stack) {
  uintptr_t Top =
      (reinterpret_cast<uintptr_t>(Stack.ss_sp) + Stack.ss_size) / 8 * 8;
  readUpward(Frame, Top - Frame);
  // The signal may have stopped another handler, on a fibre that is not known.
  OldestBegin = reinterpret_cast<uintptr_t *>(
      Top - Frame < MaxKernelFrame ? Frame : Top - MaxKernelFrame);
  OldestEnd = reinterpret_cast<uintptr_t *>(Top);
  forEachPrivateMapping(
      [](void *Self, uintptr_t Start, uintptr_t End) {
        static_cast<StackReader *>(Self)->readInterruptedFibres(Start, End);
      },
      this);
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

/// A pipe is safe even from a thread that unmaps what lies beside a stack, but
/// the program may have no descriptors left.
bool StackReader::copy(uintptr_t From, void *To, size_t Size) const {
  auto Whole = static_cast<long>(Size);
  if (HasPipe)
    return syscall(SYS_write, Pipe[1], From, Size) == Whole &&
           syscall(SYS_read, Pipe[0], To, Size) == Whole;
  if (!canRead(From))
    return false;
  for (size_t Byte = 0; Byte < Size; ++Byte)
    static_cast<char *>(To)[Byte] =
        reinterpret_cast<const volatile char *>(From)[Byte];
  return true;
}

} // namespace xpgo::runtime
