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
#include <errno.h>
#include <fcntl.h>
#include <sys/auxv.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace xpgo::runtime {

static constexpr size_t MaxStackSize = 16 << 20;
/// How much is read of a fibre's stack, whose end is not known.
static constexpr size_t FibreDepth = 256 << 10;
static constexpr size_t MaxKernelFrame = 16 << 10;

StackReader::StackReader(uintptr_t Frame)
    : HasPipe(syscall(SYS_pipe2, Pipe, O_CLOEXEC | O_NONBLOCK) == 0) {
  // In the child of a fork, any thread may be the first.
  uintptr_t Descriptor = addressOf(pthread_self());
  uintptr_t FirstTop =
      threadId() == getpid() ? getauxval(AT_RANDOM) : Descriptor;
  stack_t Current;
  IsOnSignalStack = syscall(SYS_sigaltstack, nullptr, &Current) == 0 &&
                    Current.ss_flags & SS_ONSTACK;
  if (IsOnSignalStack) {
    uintptr_t Top =
        (reinterpret_cast<uintptr_t>(Current.ss_sp) + Current.ss_size) / 8 * 8;
    addUpward(Frame, Top - Frame);
    // The signal may have stopped another handler, on the usual stack or a
    // fibre's.
    addDownward(Descriptor);
    if (FirstTop != Descriptor)
      addDownward(FirstTop);
    OldestBegin = reinterpret_cast<uintptr_t *>(
        Top - Frame < MaxKernelFrame ? Frame : Top - MaxKernelFrame);
    OldestEnd = reinterpret_cast<uintptr_t *>(Top);
    forEachPrivateMapping(
        [](void *Self, uintptr_t Start, uintptr_t End) {
          static_cast<StackReader *>(Self)->addFibres(Start, End);
        },
        this);
    return;
  }
  size_t Used = FirstTop - Frame < Descriptor - Frame ? FirstTop - Frame
                                                      : Descriptor - Frame;
  addUpward(Frame, Used <= MaxStackSize ? Used : FibreDepth);
}

StackReader::~StackReader() {
  release(Block, BlockSize);
  release(Walks, MaxWalks * sizeof(*Walks));
  if (HasPipe)
    for (int End : Pipe)
      syscall(SYS_close, End);
}

void StackReader::add(Walk Next) {
  if (Walks && NumWalks < MaxWalks)
    Walks[NumWalks++] = Next;
}

void StackReader::addUpward(uintptr_t From, size_t Size) {
  add({From - From % BlockSize, (From % BlockSize + Size - 1) / BlockSize + 1,
       1});
}

void StackReader::addDownward(uintptr_t Top) {
  add({Top - Top % BlockSize, MaxStackSize / BlockSize, -1});
}

/// The kernel's frame has no fixed place, so any word there that points into
/// this mapping may be the stack pointer that the signal found.
void StackReader::addFibres(uintptr_t Start, uintptr_t End) {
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
    addUpward(From, To - From);
    Covered = To;
  }
}

bool StackReader::advance() {
  for (; Block && NumWalks; --NumWalks) {
    Walk &Last = Walks[NumWalks - 1];
    Address = Last.Next;
    Last.Next += Last.Direction * BlockSize;
    if (Last.NumBlocks-- && copy(Address, Block, BlockSize))
      return true;
  }
  return false;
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
