// Stock's counts do not add up after longjmp. They are repaired, not wrapped round.

// RUN: %{scratch}
// RUN: clang -O2 -fprofile-generate=stock %s && ./a.out
// RUN: xpgo-clang -O2 -fprofile-use=stock -Werror -S -emit-llvm %s -o - \
// RUN:   | FileCheck %s --implicit-check-not='{{(count|weights)".* (-|[0-9]{8})}}'
// CHECK: branch_weights

// Stock's runs, merged in, do not look like leaks: the entries are still all there.
// RUN: xpgo-clang -O2 -DCLEAN -fprofile-generate=mixed %s && ./a.out
// RUN: clang -O2 -DCLEAN -fprofile-generate=mixed %s && ./a.out
// RUN: xpgo-clang -O2 -DCLEAN -fprofile-use=mixed -Werror -S -emit-llvm %s -o - | FileCheck %s --check-prefix=MIXED
// MIXED: !"branch_weights", i32 500, i32 1500}

#include <setjmp.h>

#define KEEP __attribute__((noinline))
static jmp_buf Escape;
volatile int Sink;
#ifdef CLEAN
volatile int Allowed = 0;
#else
volatile int Allowed = 1;
#endif

KEEP void failIf(int Failed) {
  if (Failed & Allowed)
    longjmp(Escape, 1);
}

KEEP void attempt(int N) {
  failIf(N % 5 != 0);
  if (N % 4 == 0)
    Sink = 1;
  else
    failIf(N % 2);
  for (int Round = N % 3; Round; --Round)
    failIf(Round == 2);
}

int main(void) {
  for (volatile int N = 0; N < 1000; ++N)
    if (!setjmp(Escape))
      attempt(N);
}
