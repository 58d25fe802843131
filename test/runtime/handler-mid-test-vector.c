// A timer's handler resets while an MC/DC bit is being set. Its neighbours in the byte stay cleared.
// RUN: %{scratch}
// DEFINE: %{run} =
// DEFINE: %{cover} = xpgo-clang -fprofile-instr-generate -fcoverage-mapping -fcoverage-mcdc %s
// DEFINE: %{play} = rm -f default.profraw && %{run} ./a.out && \
// DEFINE:   llvm-profdata merge default.profraw -o merged && \
// DEFINE:   llvm-cov show a.out -instr-profile=merged -name=both -show-mcdc | grep -o '{.*=.*}' | \
// DEFINE:   FileCheck %s --implicit-check-not={
// RUN: %{cover} -O0 && %{play}
// RUN: %{cover} -O2 && %{play}
// REDEFINE: %{run} = env QEMU_SINGLESTEP=1 QEMU_ONE_INSN_PER_TB=1 %{run-s390x}
// RUN: %{cover} -O2 %{s390x} && %{play}
// REDEFINE: %{run} = env QEMU_SINGLESTEP=1 QEMU_ONE_INSN_PER_TB=1 %{run-mips64}
// RUN: %{cover} -O2 %{mips64} && %{play}
// CHECK: { T,  T  = T
#include "Inputs/interface.h"
#include <signal.h>
#include <sys/time.h>

static volatile sig_atomic_t HasReset, Yes = 1, Result;

__attribute__((noinline)) int both(int Left, int Right) { return Left && Right; }

static void reset(int Signal) {
  __llvm_profile_reset_counters();
  HasReset = 1;
}

int main(void) {
  signal(SIGALRM, reset);
  for (int Round = 0; Round < 200; ++Round) {
    HasReset = 0;
    Result = both(!Yes, Yes);
    setitimer(ITIMER_REAL, &(struct itimerval){.it_value = {0, 1000}}, 0);
    while (!HasReset)
      Result = both(Yes, Yes);
    Result = both(Yes, Yes);
    __llvm_profile_write_file();
  }
}
