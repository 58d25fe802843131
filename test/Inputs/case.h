// Functions that the optimiser must keep, with the same names in C and C++.
#ifndef XPGO_TEST_CASE_H
#define XPGO_TEST_CASE_H

#include <assert.h>

#ifdef __cplusplus
#define KEEP extern "C" __attribute__((noinline))
#else
#define KEEP __attribute__((noinline))
#endif

#define UNCOUNTED __attribute__((noinline, no_profile_instrument_function))

#define LEAF(Name)                                                                                 \
  KEEP void Name(void) { __asm__ volatile("" ::"r"(__COUNTER__)); }

#define REPEAT(Count) for (int Round = 0; Round < (Count); ++Round)

#endif
