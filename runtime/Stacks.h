//===- Stacks.h - Read the calling thread's stacks ------------------------===//

#ifndef XPGO_RUNTIME_STACKS_H
#define XPGO_RUNTIME_STACKS_H

#include "System.h"

namespace xpgo::runtime {

/// It must be used Undisturbed.
class StackReader {
public:
  static constexpr size_t BlockSize = 4096; ///< No page is smaller.

  /// Its blocks will hold every frame that is older than \p Frame, and may hold
  /// other memory too.
  explicit StackReader(uintptr_t Frame);
  ~StackReader();
  StackReader(const StackReader &) = delete;

  /// Copies another block. Returns false if there is none.
  bool advance();
  uintptr_t address() const { return Address; }
  const char *block() const { return Block; }
  /// False if \p From cannot be read. It must be aligned, and in one block.
  bool copy(uintptr_t From, void *To, size_t Size) const;
  bool isOnSignalStack() const { return IsOnSignalStack; }

private:
  /// It ends early at a block that cannot be read.
  struct Walk {
    uintptr_t Next;
    size_t NumBlocks;
    int Direction;
  };

  void add(Walk Next);
  void addUpward(uintptr_t From, size_t Size);
  void addDownward(uintptr_t Top);
  void addFibres(uintptr_t Start, uintptr_t End);

  static constexpr size_t MaxWalks = 1024;
  Walk *Walks = allocate<Walk>(MaxWalks);
  /// The signal stack's oldest words, which hold the kernel's frame.
  const volatile uintptr_t *OldestBegin = nullptr, *OldestEnd = nullptr;
  unsigned NumWalks = 0;
  uintptr_t Address = 0;
  char *Block = allocate<char>(BlockSize);
  int Pipe[2];
  bool HasPipe;
  bool IsOnSignalStack;
};

} // namespace xpgo::runtime

#endif
