// What the random programs share with events.cpp, which is built without coverage.
#include <setjmp.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { MaxLines = 4096, MaxConditions = 4096 };

// In memory that a fork shares.
extern struct Tallies {
  unsigned Lines[MaxLines];
  unsigned Sides[MaxConditions][2];
} *Tally;

extern __thread unsigned Seed;
extern __thread int Last;

// It mostly returns once. Otherwise it throws, jumps, exits, forks or resets the counters.
void event(void);
void maybeJumpTo(jmp_buf Place);
void inTwoThreads(void (*Work)(void));
void entry(void);

#ifdef __cplusplus
}

struct Guard {
  ~Guard() noexcept(false);
};
#endif

// None of these makes a call, which would give the next statement a counter.
#define ADD(Count) __atomic_fetch_add(&(Count), 1, __ATOMIC_RELAXED)
#define LINE ADD(Tally->Lines[__LINE__])
#define SIDE(Number) ADD(Tally->Sides[Number][Last])
#define COIN ((Seed = Seed * 1103515245 + 12345) >> 20 & 1)

#define RETURN_IF(Condition)                                                                       \
  do {                                                                                             \
    if (Condition)                                                                                 \
      return;                                                                                      \
    event();                                                                                       \
  } while (0)
#define TWO_EVENTS                                                                                 \
  event();                                                                                         \
  event()
#define UNLESS(Condition)                                                                          \
  if (Condition)                                                                                   \
    ;                                                                                              \
  else
