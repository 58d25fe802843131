// A fibre begins on one thread, and a forked child resumes it on another. Its frame holds the address
// of a shard whose thread stayed behind.
// RUN: rm -rf %t && %{check} --flags= --flags=-fPIC
// FLAGS: -pthread
// BRANCH: fibre 500 1500
#include "case.h"
#include <pthread.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>

LEAF(rare)
LEAF(common)
static ucontext_t Fibre, Scheduler;
static volatile int Step;

KEEP void fibre(void) {
  for (;;) {
    if (Step % 4 == 0)
      rare();
    else
      common();
    if (++Step % 1000 == 0)
      swapcontext(&Fibre, &Scheduler);
  }
}

static void *resume(void *Unused) {
  swapcontext(&Scheduler, &Fibre);
  return 0;
}

int main(void) {
  static char Stack[1 << 16];
  getcontext(&Fibre);
  Fibre.uc_stack = (stack_t){.ss_sp = Stack, .ss_size = sizeof(Stack)};
  makecontext(&Fibre, fibre, 0);
  pthread_t Thread;
  pthread_create(&Thread, 0, resume, 0);
  pthread_join(Thread, 0);
  if (fork() == 0)
    resume(0);
  wait(0);
}
