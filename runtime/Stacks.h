//===- Stacks.h - Read the stacks that the calling thread may have used ---===//

#ifndef XPGO_RUNTIME_STACKS_H
#define XPGO_RUNTIME_STACKS_H

#include "StackMap.h"

namespace xpgo::runtime {

/// For the thread that starts the runtime.
void noteWhetherFirstThread();

/// It must be used Undisturbed.
class StackReader {
public:
  static constexpr size_t BlockSize = 4096; ///< No page is smaller.
  using Visitor = void (*)(const StackReader &Stack, const void *Context);

  StackReader(Visitor Visit, const void *Context);
  ~StackReader();
  StackReader(const StackReader &) = delete;

  /// Visits blocks that hold every frame that is older than \p Frame, and those
  /// of suspended fibres. They may hold other memory too.
  void readAll(uintptr_t Frame);

  // For the visitor.
  uintptr_t address() const { return Address; }
  const char *block() const { return Block; }
  /// False if \p From cannot be read. It must be aligned, and in one block.
  bool copy(uintptr_t From, void *To, size_t Size) const;
  /// Whether the block is the caller's own part of the usual stack.
  bool readsUsualCallers() const { return ReadsUsualCallers; }

private:
  /// These three end at a block that cannot be read, and two then return false.
  bool readBlock(uintptr_t Within);
  bool readUpward(uintptr_t From, size_t Size);
  void readDownward(uintptr_t Top);
  void readTouched(uintptr_t From, uintptr_t To);
  void readSignalStack(uintptr_t Frame, const stack_t &Stack);
  /// These three are given each mapping.
  void readUsual(uintptr_t Start, uintptr_t End);
  void readKnown(uintptr_t Start, uintptr_t End);
  void readInterruptedFibres(uintptr_t Start, uintptr_t End);

  Visitor Visit;
  const void *Context;
  /// The signal stack's oldest words, which hold the kernel's frame.
  const volatile uintptr_t *OldestBegin = nullptr, *OldestEnd = nullptr;
  /// Where the usual stack may end, if all of it is to be read.
  uintptr_t UsualTops[2] = {};
  uintptr_t RowStart = 0, RowEnd = 0;
  uintptr_t Address = 0;
  char *Block = allocate<char>(BlockSize);
  KernelCopier Kernel;
  bool ReadsUsualCallers = false;
};

} // namespace xpgo::runtime

#endif
