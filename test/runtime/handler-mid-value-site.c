// A timer's handler stops the runtime in the middle of a crowded call site, which may never go on.
// What the thread or its child does next is counted all the same.
// RUN: %{scratch}
// DEFINE: %{run} =
// DEFINE: %{play} = for scene in jump-fork jump-reset child-stays child-returns; do rm -rf profiles && \
// DEFINE:   %{run} ./a.out $scene > facts && %{stored} profiles $(cat facts) || exit 1; done
// RUN: %{instrument} %s && %{play}
// RUN: %{instrument} %s %{atomic} && %{play}
// REDEFINE: %{run} = %{run-s390x}
// RUN: %{instrument} %s %{s390x} && %{play}
#include "Inputs/interface.h"
#include "case.h"
#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

enum { NumRounds = 100, NumWorks = 10 };
static const char *Scene;
static sigjmp_buf Timeout;
static volatile sig_atomic_t IsOver, IsChild;
static volatile long Calls;

LEAF(work)
#define LIST(Name) Name,
#define EACH_TARGET(Do) Do(a) Do(b) Do(c) Do(d) Do(e) Do(f) Do(g) Do(h) Do(i) Do(j) Do(k) Do(l)
EACH_TARGET(LEAF)
static void (*volatile Targets[])(void) = {EACH_TARGET(LIST)};

KEEP void interpret(void) {
  setitimer(ITIMER_REAL, &(struct itimerval){.it_value = {0, 1000}}, 0);
  for (; !IsOver; ++Calls)
    Targets[Calls % 12]();
}

static int is(const char *Name) { return !strcmp(Scene, Name); }

static void forkWorker(void) {
  if ((IsChild = fork() == 0)) {
    REPEAT(NumWorks) { work(); }
    if (!is("child-returns"))
      _exit(0);
    return;
  }
  int Status;
  assert(wait(&Status) > 0 && Status == 0);
}

static void interrupt(int Signal) {
  if (is("jump-fork") || is("jump-reset"))
    siglongjmp(Timeout, 1);
  forkWorker();
  IsOver = 1;
}

/// In a process of its own, which ends with no more indirect calls.
static void resetAfterJump(void) {
  if (fork()) {
    wait(0);
    return;
  }
  if (!sigsetjmp(Timeout, 1))
    interpret();
  __llvm_profile_reset_counters();
  REPEAT(NumWorks) { work(); }
  _exit(0);
}

int main(int Argc, char **Argv) {
  Scene = Argv[1];
  signal(SIGALRM, interrupt);
  REPEAT(NumRounds) {
    IsOver = 0;
    if (is("jump-reset"))
      resetAfterJump();
    else if (sigsetjmp(Timeout, 1))
      forkWorker();
    else
      interpret();
    if (IsChild)
      _exit(0);
  }
  printf("work=%d", NumRounds * NumWorks);
  // A child that returns may finish the call that was stopped.
  if (is("child-stays") || is("child-returns"))
    printf(" interpret:=%ld..%ld", Calls, Calls + NumRounds);
}
