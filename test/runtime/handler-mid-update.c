// A timer's handler forks or resets, often in the middle of an update, and then returns.
// RUN: %{scratch}
// DEFINE: %{run} =
// DEFINE: %{scenes} = fork reset recall
// DEFINE: %{play} = for scene in %{scenes}; do rm -rf profiles && \
// DEFINE:   %{run} ./a.out $scene > facts && %{stored} profiles $(cat facts) || exit 1; done
// RUN: %{instrument} %s -O0 -masm=intel -fno-integrated-as && %{play}
// RUN: %{instrument} %s -O0 -Xclang -disable-O0-optnone && %{play}
// RUN: %{instrument} %s -O2 && %{play}
// RUN: %{instrument} %s -O2 -DCROWDED && %{play}

// qemu delivers signals between blocks, so each instruction is made one.
// DEFINE: %{step} = env QEMU_SINGLESTEP=1 QEMU_ONE_INSN_PER_TB=1
// DEFINE: %{cross} = %{instrument} %s -DSLOW
// REDEFINE: %{run} = %{step} %{run-s390x}
// RUN: %{cross} %{s390x} && %{play}
// RUN: %{cross} %{s390x} -DCROWDED && %{play}
// RUN: %{cross} %{s390x} -DDEEP && %{play}
// RUN: %{cross} %{s390x} -DOWN_STACK -DNESTED && %{play}
// REDEFINE: %{run} = %{step} %{run-ppc64}
// RUN: %{cross} %{ppc64} -O0 -fno-integrated-as && %{play}
// RUN: %{cross} %{ppc64} %{atomic} && %{play}
// RUN: %{cross} %{ppc64} -DOWN_STACK -DNESTED -DON_FIBRE -DUNSEEN && %{play}
// REDEFINE: %{run} = %{step} %{run-mips64}
// RUN: %{cross} %{mips64} -fPIC && %{play}
// REDEFINE: %{run} = %{step} %{run-ppc64le}
// RUN: %{cross} %{ppc64le} -DOWN_STACK && %{play}
// REDEFINE: %{run} = %{step} %{run-aarch64}
// RUN: %{cross} %{aarch64} && %{play}
// RUN: %{cross} %{aarch64} -DOWN_STACK -DNESTED -DIN_THREAD && %{play}
// REDEFINE: %{run} = %{step} %{run-riscv64}
// RUN: %{cross} %{riscv64} && %{play}
// REDEFINE: %{run} = %{step} %{run-arm}
// RUN: %{cross} %{arm} && %{play}
// RUN: %{cross} %{arm} -mthumb && %{play}
// REDEFINE: %{run} = %{step} %{run-mips}
// RUN: %{cross} %{mips} && %{play}
// REDEFINE: %{run} = %{step} %{run-ppc}
// RUN: %{cross} %{ppc} && %{play}
// REDEFINE: %{run} = %{step} %{run-sparc64}
// RUN: %{cross} %{sparc64} && %{play}

// The handler switches to another stack, and the fork or reset is made there.
// REDEFINE: %{scenes} = fork reset
// REDEFINE: %{run} = %{step} %{run-s390x}
// RUN: %{cross} %{s390x} -DSWITCHING -DUNSEEN -static && %{play}
// RUN: %{cross} %{s390x} -DSWITCHING -DUNSEEN -DIN_THREAD && %{play}
// RUN: %{cross} %{s390x} -DSWITCHING -DOWN_STACK && %{play}
// REDEFINE: %{run} = %{step} %{run-ppc64}
// RUN: %{cross} %{ppc64} -DSWITCHING -DON_FIBRE -DEARLY && %{play}
// REDEFINE: %{run} = %{step} %{run-aarch64}
// RUN: %{cross} %{aarch64} -DSWITCHING && %{play}
// RUN: %{instrument} %{aarch64} -fPIC -shared %S/Inputs/fibres.c -o fibres.so
// RUN: %{cross} %{aarch64} -DSWITCHING -DON_FIBRE -DIN_LIBRARY ./fibres.so && %{play}

// REDEFINE: %{scenes} = reset
// REDEFINE: %{run} = %{step} %{run-s390x}
// RUN: %{cross} %{s390x} -DNO_DESCRIPTORS -DOWN_STACK -DNESTED && %{play}
// After a signal, qemu-i386 gives a thread the thread pointer of the newest.
// REDEFINE: %{scenes} = fork reset
// REDEFINE: %{run} = %{step} %{run-i386}
// RUN: %{cross} %{i386} && %{play}
// RUN: %{cross} %{i386} -O0 -masm=intel && %{play}
#include "Inputs/interface.h"
#include "case.h"
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>

#ifdef IN_LIBRARY
void makeFibre(ucontext_t *Fibre, void *Stack, size_t Size, void *Function, void *Argument);
#else
#include "Inputs/fibres.c"
#endif

#ifdef SLOW
enum { NumSignals = 60, Microseconds = 2000 };
#else
enum { NumSignals = 300, Microseconds = 300 };
#endif
static volatile sig_atomic_t Signals, IsChild, HasReset;
static volatile long Calls, CallsAtReset, Chosen;

LEAF(spin)
#define DEFINE(Name)                                                                               \
  KEEP void Name(void) { spin(); }
#define LIST(Name) Name,
#define EACH_RELAY(Do) Do(a) Do(b) Do(c) Do(d) Do(e) Do(f) Do(g) Do(h) Do(i) Do(j) Do(k)
EACH_RELAY(DEFINE)
static void (*volatile Targets[])(void) = {spin, EACH_RELAY(LIST)};

KEEP void dispatch(void) {
#ifdef CROWDED // More targets than a site holds, so the runtime is often in the middle of one.
  Targets[Calls % 12]();
#else
  Targets[0]();
#endif
}

static void setTimer(void) {
  setitimer(ITIMER_REAL, &(struct itimerval){.it_value = {0, Microseconds}}, 0);
}

static void forkAndReturn(int Signal) {
  IsChild = fork() == 0;
  if (IsChild)
    return;
  int Status;
  assert(wait(&Status) > 0 && Status == 0);
  if (++Signals < NumSignals)
    setTimer();
}

KEEP void noteReset(void) {
  CallsAtReset = Calls;
  HasReset = 1;
}

static void *resetNow(void *Unused) {
  __llvm_profile_reset_counters();
  return 0;
}

static void reset(int Signal) {
  resetNow(0);
  noteReset();
}

/// The stopped thread hears of it while it is still in the handler.
static void resetElsewhere(int Signal) {
  pthread_t Other;
  pthread_create(&Other, 0, resetNow, 0);
  pthread_join(Other, 0);
  noteReset();
}

static void (*Action)(int);

static ucontext_t Stopped, Scheduler;

static void relay(int Signal) {
#if defined(NESTED) // This handler is on the usual stack, and the next is not.
  raise(SIGUSR1);
#elif defined(SWITCHING)
  swapcontext(&Stopped, &Scheduler);
#elif defined(DEEP)
  volatile char Buffer[1 << 20];
  Buffer[Signal] = 0;
  Action(Signal);
  Buffer[Signal] = 0;
#else
  Action(Signal);
#endif
}

static void handle(void (*Handler)(int)) {
  Action = Handler;
#ifdef OWN_STACK
  sigaltstack(&(stack_t){.ss_sp = malloc(1 << 20), .ss_size = 1 << 20}, 0);
#endif
#ifdef NESTED
  sigaction(SIGUSR1, &(struct sigaction){.sa_handler = Action, .sa_flags = SA_ONSTACK}, 0);
  signal(SIGALRM, relay);
#else
  sigaction(SIGALRM, &(struct sigaction){.sa_handler = relay, .sa_flags = SA_ONSTACK}, 0);
#endif
}

static void maskTimer(int How) {
  sigset_t Timer;
  sigemptyset(&Timer);
  sigaddset(&Timer, SIGALRM);
  pthread_sigmask(How, &Timer, 0);
}

static void schedule(void) {
  for (;;) {
    Action(SIGALRM);
    swapcontext(&Scheduler, &Stopped);
  }
}

/// A select's update has a step of its own.
KEEP long choose(long Number) { return Number >= 0 ? 3 : 10; }

static void call(void) {
  dispatch();
  Chosen = choose(Calls);
  ++Calls;
  if (IsChild)
    _exit(0);
}

static void report(long Least, long Most) {
  printf("spin=%1$ld..%2$ld dispatch:=%1$ld..%2$ld choose#1=%1$ld..%2$ld", Least, Most);
}

static void *play(void *Scene) {
  maskTimer(SIG_UNBLOCK);
  REPEAT(10000) { call(); }
  if (!strcmp(Scene, "fork")) {
    handle(forkAndReturn);
    for (setTimer(); Signals < NumSignals;)
      call();
    // A child finishes the call that was stopped, or makes one more.
    long Most = Calls + 2 * NumSignals;
    report(Calls, Most);
    return 0;
  }
  // What follows each reset is kept, so a count that outlives any of them shows.
  handle(strcmp(Scene, "reset") ? resetElsewhere : reset);
  long Kept = 0;
  REPEAT(NumSignals) {
    HasReset = 0;
    for (setTimer(); !HasReset;)
      call();
    __llvm_profile_write_file();
    Kept += Calls - CallsAtReset;
  }
  report(0, Kept + NumSignals);
  return 0;
}

static void playAndExit(void *Scene) {
  play(Scene);
  exit(0);
}

enum { Size = 1 << 18 };

static void makePlayer(int Argc, char **Argv) {
  int Sharing = strcmp(Argv[1], "fork") ? MAP_SHARED : MAP_PRIVATE;
  makeFibre(&Stopped, mmap(0, Size, PROT_READ | PROT_WRITE, Sharing | MAP_ANONYMOUS, -1, 0), Size,
            playAndExit, Argv[1]);
}

#ifdef EARLY
__attribute__((used, section(".preinit_array"))) static void *Early = makePlayer;
#endif

int main(int Argc, char **Argv) {
#ifdef NO_DESCRIPTORS
  setrlimit(RLIMIT_NOFILE, &(struct rlimit){0, 0});
#endif
  maskTimer(SIG_BLOCK);
#if defined(SWITCHING) && defined(UNSEEN)
  // Each lies a little below the thread's descriptor, as its usual stack might.
  static char BeforeHeap[Size];
#ifdef IN_THREAD
  makeFibre(&Scheduler, malloc(Size), Size, schedule, 0);
#else
  makeFibre(&Scheduler, BeforeHeap, Size, schedule, 0);
#endif
#elif defined(SWITCHING) && !defined(ON_FIBRE)
  char WithinUsualStack[Size];
  makeFibre(&Scheduler, WithinUsualStack, Size, schedule, 0);
#endif
#ifdef IN_THREAD
  pthread_t Player;
  pthread_create(&Player, 0, play, Argv[1]);
  pthread_join(Player, 0);
#elif defined(ON_FIBRE)
#ifndef EARLY
  makePlayer(Argc, Argv);
#endif
  swapcontext(&Scheduler, &Stopped);
  schedule();
#else
  play(Argv[1]);
#endif
}
