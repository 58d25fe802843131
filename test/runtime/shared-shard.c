// After _Fork or a raw clone, and when a fibre changes threads, two writers share a shard. Where they
// take turns, nothing is lost. Where they race, no count goes above the truth or wraps.
// RUN: %{check} --flags= --flags=-fPIC
// STORED: inTurn=4000 racing=1..400000 dispatch:racing=1..400000 dispatch:=1..404000
#define _GNU_SOURCE
#include "case.h"
#include <pthread.h>
#include <signal.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>

LEAF(inTurn)
LEAF(racing)

KEEP void dispatch(void (*Target)(void)) { Target(); }

KEEP void repeat(void (*Target)(void), int Count) {
  REPEAT(Count) { dispatch(Target); }
}

static void joinChild(long Child) {
  if (!Child)
    _exit(0);
  wait(0);
}

static ucontext_t Fibre, Host;

static void runFibre(void) {
  for (;;) {
    repeat(inTurn, 1000);
    swapcontext(&Fibre, &Host);
  }
}

static void *resume(void *Unused) {
  swapcontext(&Host, &Fibre);
  return 0;
}

int main(void) {
  static char Stack[1 << 18];
  getcontext(&Fibre);
  Fibre.uc_stack = (stack_t){.ss_sp = Stack, .ss_size = sizeof(Stack)};
  makecontext(&Fibre, runFibre, 0);
  REPEAT(4) {
    pthread_t Thread;
    pthread_create(&Thread, 0, resume, 0);
    pthread_join(Thread, 0);
  }

  REPEAT(2) {
    long Child = Round ? _Fork() : syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0);
    repeat(racing, 100000);
    joinChild(Child);
  }
}
