// With more threads than the table of thread pointers can keep apart, library code stays exact.
// RUN: %{check} --flags=-fPIC
// STORED: rare=300000 dispatch:seldom=120000
// MAX-BYTES: 14000000
#include "in_threads.h"
#include "work.h"

static pthread_barrier_t Together;

static void task(void) {
  work(500);
  pthread_barrier_wait(&Together);
  work(500);
}

int main(void) {
  pthread_barrier_init(&Together, 0, 600);
  REPEAT(2) { inThreads(600, task); }
}
