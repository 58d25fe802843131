// A timer's handler forks or resets, often in the middle of an update, and then returns.
// RUN: %{scratch}
// DEFINE: %{run} =
// DEFINE: %{play} = for scene in fork reset; do rm -rf profiles && \
// DEFINE:   %{run} ./a.out $scene > facts && %{stored} profiles $(cat facts) || exit 1; done
// RUN: %{instrument} %s -O0 -masm=intel -fno-integrated-as && %{play}
// RUN: %{instrument} %s -O0 -Xclang -disable-O0-optnone && %{play}
// RUN: %{instrument} %s -O2 && %{play}

// qemu delivers signals between blocks, so the runs below never split an update.
// REDEFINE: %{run} = %{run-i386}
// RUN: %{instrument} %s %{i386} && %{play}
// RUN: %{instrument} %s %{i386} -O0 -masm=intel && %{play}
// REDEFINE: %{run} = %{run-ppc64}
// RUN: %{instrument} %s %{ppc64} %{atomic} && %{play}

// It can stop one after the look-up of a call's target, which must not harm the child.
// RUN: %{instrument} %s %{ppc64} && %{run} ./a.out fork
#include "Inputs/interface.h"
#include "case.h"
#include <signal.h>
#include <string.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

enum { NumSignals = 300, WarmUp = 1000000 };
static volatile sig_atomic_t Signals, IsChild, HasReset;
static volatile long Calls, CallsAtReset;
static void (*volatile Target)(void);

LEAF(spin)
KEEP void dispatch(void) { Target(); }

static void setTimer(void) { setitimer(ITIMER_REAL, &(struct itimerval){.it_value = {0, 300}}, 0); }

static void forkAndReturn(int Signal) {
  IsChild = fork() == 0;
  if (IsChild)
    return;
  int Status;
  assert(wait(&Status) > 0 && Status == 0);
  if (++Signals < NumSignals)
    setTimer();
}

static void reset(int Signal) {
  __llvm_profile_reset_counters();
  CallsAtReset = Calls;
  HasReset = 1;
}

static void call(void) {
  dispatch();
  ++Calls;
  if (IsChild)
    _exit(0);
}

int main(int Argc, char **Argv) {
  Target = spin;
  REPEAT(WarmUp) { call(); }
  if (!strcmp(Argv[1], "fork")) {
    signal(SIGALRM, forkAndReturn);
    for (setTimer(); Signals < NumSignals;)
      call();
    // A child finishes the call that was stopped, or makes one more.
    long Most = Calls + 2 * NumSignals;
    printf("spin=%ld..%ld dispatch:=%ld..%ld", Calls, Most, Calls, Most);
    return 0;
  }
  // What follows each reset is kept, so a count that outlives any of them shows.
  signal(SIGALRM, reset);
  long Kept = 0;
  REPEAT(NumSignals) {
    HasReset = 0;
    for (setTimer(); !HasReset;)
      call();
    __llvm_profile_write_file();
    Kept += Calls - CallsAtReset;
  }
  printf("spin=0..%ld dispatch:=0..%ld", Kept + NumSignals, Kept + NumSignals);
}
