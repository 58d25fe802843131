//===- Words.h - Update memory that other threads update too --------------===//
//
// A processor with no atomic instructions is taken to run one thread.
//
//===----------------------------------------------------------------------===//

#ifndef XPGO_RUNTIME_COUNTS_WORDS_H
#define XPGO_RUNTIME_COUNTS_WORDS_H

#include <stdint.h>

namespace xpgo::runtime {

#if __GCC_ATOMIC_POINTER_LOCK_FREE == 2

template <typename Word> bool replaceIf(Word &Value, Word Seen, Word New) {
  return __sync_bool_compare_and_swap(&Value, Seen, New);
}

#else

template <typename Word> bool replaceIf(Word &Value, Word Seen, Word New) {
  bool IsAsSeen = Value == Seen;
  Value = IsAsSeen ? New : Value;
  return IsAsSeen;
}

#endif

/// The part of \p Word that a pointer fills.
inline uintptr_t &lowPartOf(uint64_t &Word) {
  constexpr bool IsLast = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__;
  return reinterpret_cast<uintptr_t *>(&Word)[sizeof(void *) == 4 && IsLast];
}

inline void addAtomically(uint64_t &Count, uint64_t Step) {
#if __GCC_ATOMIC_LLONG_LOCK_FREE == 2
  // On i686 the type alone does not promise that it is aligned.
  using Aligned [[gnu::aligned(8)]] = uint64_t;
  __atomic_add_fetch(static_cast<Aligned *>(&Count), Step, __ATOMIC_RELAXED);
#elif __GCC_ATOMIC_POINTER_LOCK_FREE == 2
  uintptr_t *Low = &lowPartOf(Count);
  uintptr_t *High = Low == static_cast<void *>(&Count) ? Low + 1 : Low - 1;
  uint64_t Sum = Step + __atomic_fetch_add(Low, Step, __ATOMIC_RELAXED);
  if (Sum >> 32)
    __atomic_add_fetch(High, Sum >> 32, __ATOMIC_RELAXED);
#else
  Count += Step;
#endif
}

inline void clearBitsAtomically(uint8_t &Byte, uint8_t Bits) {
#if __GCC_ATOMIC_POINTER_LOCK_FREE == 2
  __atomic_and_fetch(&Byte, ~Bits, __ATOMIC_RELAXED);
#else
  Byte &= ~Bits;
#endif
}

} // namespace xpgo::runtime

#endif
