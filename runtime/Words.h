//===- Words.h - Change a 64-bit word, whatever may interrupt -------------===//
//
// No signal handler can split or undo these. 32-bit targets may have no
// 64-bit atomics, so they change each half by itself.
//
//===----------------------------------------------------------------------===//

#ifndef XPGO_RUNTIME_WORDS_H
#define XPGO_RUNTIME_WORDS_H

#include <stdint.h>

namespace xpgo::runtime {

using Half = uint32_t __attribute__((may_alias));

inline Half &halfOf(uint64_t &Word, bool High) {
  return reinterpret_cast<Half *>(
      &Word)[High != (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__)];
}

inline uint64_t loadAfresh(const volatile uint64_t &Word) { return Word; }

/// Who may write to a word. A thread's signal handlers count as that thread.
enum Writers : uint8_t { OneThread, AnyThread };

// For one thread, x86 needs no lock, which is most of the cost.

/// Returns the sum.
template <Writers Who, typename Word> Word addTo(Word &Count, uint64_t Step) {
  auto Added = static_cast<Word>(Step);
#ifdef __x86_64__
  if constexpr (Who == OneThread) {
    asm volatile("xadd %1, %0" : "+m"(Count), "+r"(Added)::"memory");
    return Added + Step;
  }
#endif
  return __atomic_add_fetch(&Count, Added, __ATOMIC_RELAXED);
}

template <Writers Who, typename Word>
bool replaceIf(Word &Value, uint64_t Seen, uint64_t New) {
  auto Expected = static_cast<Word>(Seen), Wanted = static_cast<Word>(New);
#ifdef __x86_64__
  if constexpr (Who == OneThread) {
    bool IsReplaced = false;
    asm volatile("cmpxchg %3, %0"
                 : "+m"(Value), "+a"(Expected), "=@ccz"(IsReplaced)
                 : "r"(Wanted)
                 : "memory");
    return IsReplaced;
  }
#endif
  constexpr int Order = Who == OneThread ? __ATOMIC_RELAXED : __ATOMIC_SEQ_CST;
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  bool IsReplaced = __atomic_compare_exchange_n(&Value, &Expected, Wanted,
                                                /*weak=*/false, Order, Order);
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  return IsReplaced;
}

#if __SIZEOF_POINTER__ == 8

template <Writers Who> void addToCount(uint64_t &Count, uint64_t Step) {
  addTo<Who>(Count, Step);
}

template <Writers Who>
bool subtractIf(uint64_t &Count, uint64_t Seen, uint64_t Step) {
  return replaceIf<Who>(Count, Seen, Seen - Step);
}

inline void storeWord(volatile uint64_t &Word, uint64_t New) { Word = New; }

#else

template <Writers Who> void addToCount(uint64_t &Count, uint64_t Step) {
  uint32_t Sum = addTo<Who>(halfOf(Count, /*High=*/false), Step);
  if (uint32_t Carry = (Step >> 32) + (Sum < static_cast<uint32_t>(Step)))
    addTo<Who>(halfOf(Count, /*High=*/true), Carry);
}

template <Writers Who>
bool subtractIf(uint64_t &Count, uint64_t Seen, uint64_t Step) {
  if (!replaceIf<Who>(halfOf(Count, /*High=*/false), Seen, Seen - Step))
    return false;
  if (uint32_t Borrow = (Seen >> 32) - ((Seen - Step) >> 32))
    addTo<Who>(halfOf(Count, /*High=*/true), -Borrow);
  return true;
}

/// The low half of packed weights is never left alone, when it could be read as
/// a function's id. A reset may take the high half back at any time.
inline void storeWord(uint64_t &Word, uint64_t New) {
  volatile Half &High = halfOf(Word, /*High=*/true);
  volatile Half &Low = halfOf(Word, /*High=*/false);
  if (New >> 32)
    High = New >> 32;
  Low = New;
  High = New >> 32;
}

#endif

} // namespace xpgo::runtime

#endif
