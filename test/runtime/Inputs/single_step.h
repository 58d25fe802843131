// On x86-64, with -mno-red-zone.
#ifndef XPGO_TEST_SINGLE_STEP_H
#define XPGO_TEST_SINGLE_STEP_H

#include <signal.h>

enum { TrapFlag = 256 };

/// Raises SIGTRAP after each of its instructions, until a handler clears the flag.
#define STEP_THROUGH(Statement)                                                                    \
  __asm__ volatile("pushf; orl %0, (%%rsp); popf" ::"i"(TrapFlag) : "memory");                     \
  Statement;                                                                                       \
  __asm__ volatile("pushf; andl %0, (%%rsp); popf" ::"i"(~TrapFlag) : "memory")

#endif
