// Calls leave by longjmp before a branch and from one of its arms.
// RUN: %{check-everywhere}
// ENTRY: attempt 1000
// BRANCH: attempt 200 600
// ENTRY: guard 1000
#include "work.h"
#include <setjmp.h>

static jmp_buf Escape;

KEEP void failIf(int Failed) {
  if (Failed)
    longjmp(Escape, 1);
}

KEEP void attempt(int Number) {
  failIf(Number % 5 == 0);
  if (Number % 4 == 0)
    rare();
  else
    failIf(Number % 2);
  common();
}

KEEP void guard(int Number) {
  if (!setjmp(Escape))
    attempt(Number);
}

int main(void) {
  REPEAT(1000) { guard(Round); }
}
