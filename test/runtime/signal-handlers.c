// A handler counts wherever it interrupts, even as a thread's first instrumented code, and may
// leave by siglongjmp.
// RUN: %{check} --flags= --flags=-fPIC
// STORED: inHandler=2000 fromHandler:inHandler=2000
// ENTRY: attempt 1000
// BRANCH: attempt 200 600
#include "work.h"
#include <pthread.h>
#include <semaphore.h>
#include <setjmp.h>
#include <signal.h>

LEAF(inHandler)
KEEP void fromHandler(void (*Target)(void)) { Target(); }

static sem_t Handled;
static _Atomic int IsOver;
static sigjmp_buf Escape;

static void handle(int Signal) {
  fromHandler(inHandler);
  sem_post(&Handled);
}

static void *beInterrupted(void *Unused) {
  for (struct timespec Pause = {0, 1000}; !IsOver; nanosleep(&Pause, 0))
    work(100);
  return 0;
}

static void escape(int Signal) { siglongjmp(Escape, 1); }

KEEP void attempt(int Number) {
  raise(Number % 5 == 0 ? SIGUSR2 : 0);
  if (Number % 4 == 0)
    rare();
  else
    common();
}

KEEP void guard(int Number) {
  if (!sigsetjmp(Escape, 1))
    attempt(Number);
}

int main(void) {
  sem_init(&Handled, 0, 0);
  signal(SIGUSR1, handle);
  signal(SIGUSR2, escape);
  REPEAT(200) {
    pthread_t Thread;
    IsOver = 0;
    pthread_create(&Thread, 0, beInterrupted, 0);
    REPEAT(10) {
      pthread_kill(Thread, SIGUSR1);
      sem_wait(&Handled);
    }
    IsOver = 1;
    pthread_join(Thread, 0);
  }
  REPEAT(1000) { guard(Round); }
}
