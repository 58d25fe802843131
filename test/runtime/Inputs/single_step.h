// On x86, with -mno-red-zone.
#ifndef XPGO_TEST_SINGLE_STEP_H
#define XPGO_TEST_SINGLE_STEP_H

#include <signal.h>

enum { TrapFlag = 256 };

#define SET_TRAP_FLAG(IsOn)                                                                        \
  __asm__ volatile("push %0; popf" ::"r"((unsigned long)(IsOn) * TrapFlag) : "cc", "memory")

/// Raises SIGTRAP after each of its instructions, until a handler clears the flag.
#define STEP_THROUGH(Statement)                                                                    \
  SET_TRAP_FLAG(1);                                                                                \
  Statement;                                                                                       \
  SET_TRAP_FLAG(0)

#endif
