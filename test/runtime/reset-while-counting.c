// Resets race with threads that are counting. No old count comes back, no earlier run is harmed,
// and the process does not fill up with mappings.
// RUN: %{check} --flags= --flags=-fPIC --flags=%{atomic} --flags=-fsanitize=thread
// REPEAT: 2
// STORED: rare=1500 dispatch:seldom=600
#include "Inputs/interface.h"
#include "Inputs/virtual_pages.h"
#include "work.h"
#include <pthread.h>

enum { NumThreads = 3 };
static _Atomic int IsOver;
static pthread_barrier_t Together;

static void *count(void *Unused) {
  while (!IsOver)
    work(100);
  pthread_barrier_wait(&Together);
  pthread_barrier_wait(&Together);
  work(1000);
  return 0;
}

static void *outliveReset(void *Unused) {
  pthread_barrier_wait(&Together);
  pthread_barrier_wait(&Together);
  return 0;
}

static void resetUnderNewThread(void) {
  pthread_t Thread;
  pthread_barrier_init(&Together, 0, 2);
  pthread_create(&Thread, 0, outliveReset, 0);
  pthread_barrier_wait(&Together);
  __llvm_profile_reset_counters();
  pthread_barrier_wait(&Together);
  pthread_join(Thread, 0);
  pthread_barrier_destroy(&Together);
}

int main(void) {
  resetUnderNewThread();
  int Settled = countMappings();
  REPEAT(300) { resetUnderNewThread(); }
  assert(countMappings() < Settled + 100);

  pthread_t Threads[NumThreads];
  pthread_barrier_init(&Together, 0, NumThreads + 1);
  int Before = countMappings();
  REPEAT(NumThreads) { pthread_create(&Threads[Round], 0, count, 0); }
  REPEAT(100) { __llvm_profile_reset_counters(); }
  IsOver = 1;
  pthread_barrier_wait(&Together);
  assert(countMappings() < Before + 250);
  __llvm_profile_reset_counters();
  pthread_barrier_wait(&Together);
  REPEAT(NumThreads) { pthread_join(Threads[Round], 0); }
}
