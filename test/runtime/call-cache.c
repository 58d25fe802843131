// A site with as many targets as it has slots soon counts them all without calling the runtime.
// RUN: %{scratch}
// DEFINE: %{run} =
// DEFINE: %{flags} =
// DEFINE: %{settles} = %{instrument} %{flags} -Wl,--wrap=__llvm_profile_instrument_target %s && \
// DEFINE:   %{run} ./a.out && %{stored} profiles dispatch:=4000000 dispatch:a=500000 \
// DEFINE:   dispatch:d=500000 dispatch:h=500000 && rm -r profiles
// RUN: %{settles}
// REDEFINE: %{run} = %{run-mips}
// REDEFINE: %{flags} = %{mips}
// RUN: %{settles}
// REDEFINE: %{run} = %{run-mips64}
// REDEFINE: %{flags} = %{mips64}
// RUN: %{settles}
#include "case.h"
#include <stdint.h>

static int NumSlowCalls;

void __real___llvm_profile_instrument_target(uint64_t, void *, unsigned);
__attribute__((no_profile_instrument_function)) void
__wrap___llvm_profile_instrument_target(uint64_t Target, void *Caller, unsigned Site) {
  ++NumSlowCalls;
  __real___llvm_profile_instrument_target(Target, Caller, Site);
}

// Evenly spaced functions would seldom collide.
#define TARGET(Name, Padding)                                                                      \
  KEEP void Name(void) { __asm__ volatile(".rept " #Padding "\nnop\n.endr"); }
TARGET(a, 3)
TARGET(b, 70)
TARGET(c, 21)
TARGET(d, 150)
TARGET(e, 5)
TARGET(f, 99)
TARGET(g, 40)
TARGET(h, 1)

void (*Targets[])(void) = {a, b, c, d, e, f, g, h};

KEEP void dispatch(void (*Target)(void)) { Target(); }

int main(void) {
  REPEAT(4000000) { dispatch(Targets[Round % 8]); }
  assert(NumSlowCalls >= 8 && NumSlowCalls < 400000);
}
