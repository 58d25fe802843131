//===- Words.h - Change a 64-bit word, whatever may interrupt -------------===//
//
// No signal handler or kill can split these. On a 32-bit target most changes
// are to the low half alone, and replaceWhole() makes the others.
//
//===----------------------------------------------------------------------===//

#ifndef XPGO_RUNTIME_WORDS_H
#define XPGO_RUNTIME_WORDS_H

#include <stdint.h>

namespace xpgo::runtime {

/// Who may write to a word. A thread's signal handlers count as that thread.
enum Writers : uint8_t { OneThread, AnyThread };

// For one thread, x86 needs no lock, which is most of the cost.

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

bool replaceWhole(uint64_t &Count, uint64_t Seen, uint64_t New);
/// Without 64-bit atomics, another thread could see that half done. It must be
/// called Undisturbed.
void pauseCarries(bool IsToPause);

#if __SIZEOF_POINTER__ == 8

inline uint64_t loadAfresh(const volatile uint64_t &Word) { return Word; }

template <Writers Who>
bool replaceCountIf(uint64_t &Count, uint64_t Seen, uint64_t New) {
  return replaceIf<Who>(Count, Seen, New);
}

template <Writers Who> void addToCount(uint64_t &Count, uint64_t Step) {
#ifdef __x86_64__
  if constexpr (Who == OneThread) {
    asm volatile("add %1, %0" : "+m"(Count) : "r"(Step) : "memory");
    return;
  }
#endif
  __atomic_add_fetch(&Count, Step, __ATOMIC_RELAXED);
}

inline void storeCount(uint64_t &Count, uint64_t New) {
  __atomic_store_n(&Count, New, __ATOMIC_RELAXED);
}

inline void storeValue(uint64_t &Value, uint64_t New) {
  storeCount(Value, New);
}

#else

using Half = uint32_t __attribute__((may_alias));

inline Half &halfOf(const uint64_t &Word, bool High) {
  return reinterpret_cast<Half *>(const_cast<uint64_t *>(
      &Word))[High != (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__)];
}

/// Another thread's carry is never seen in part.
inline uint64_t loadAfresh(const uint64_t &Word) {
  const volatile Half &High = halfOf(Word, /*High=*/true);
  const volatile Half &Low = halfOf(Word, /*High=*/false);
  for (;;) {
    uint64_t Seen = uint64_t{High} << 32;
    Seen |= Low;
    if (High == Seen >> 32)
      return Seen;
  }
}

template <Writers Who>
bool replaceCountIf(uint64_t &Count, uint64_t Seen, uint64_t New) {
  return (Seen ^ New) >> 32
             ? replaceWhole(Count, Seen, New)
             : replaceIf<Who>(halfOf(Count, /*High=*/false), Seen, New);
}

template <Writers Who> void addToCount(uint64_t &Count, uint64_t Step) {
  uint64_t Seen = 0;
  do
    Seen = loadAfresh(Count);
  while (!replaceCountIf<Who>(Count, Seen, Seen + Step));
}

/// Nothing else may be writing to it.
inline void storeCount(uint64_t &Count, uint64_t New) {
  replaceCountIf<OneThread>(Count, Count, New);
}

/// Packed weights change too often for replaceWhole(). Their low half is never
/// left alone, when it could be read as a function's id. A reset may take the
/// high half back at any time.
inline void storeValue(uint64_t &Value, uint64_t New) {
  volatile Half &High = halfOf(Value, /*High=*/true);
  volatile Half &Low = halfOf(Value, /*High=*/false);
  if (New >> 32)
    High = New >> 32;
  Low = New;
  High = New >> 32;
}

#endif

} // namespace xpgo::runtime

#endif
