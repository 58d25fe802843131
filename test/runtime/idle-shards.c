// Resets, dumps and new names leave the file no larger, and no more locked, than its threads need.
// RUN: %{scratch} && export LLVM_PROFILE_FILE=profiles/%%m
// RUN: %{instrument} %s
// RUN: ./a.out resets && wc -c profiles/* > size
// RUN: for run in 1 2 3; do ./a.out resets && ./a.out threads; done && wc -c profiles/* | diff - size

// Another run finds a whole shard, though the budget is used up by a process that has dumped.
// RUN: ./a.out dump 'XPGO_DISK_BUDGET_MB=0 ./a.out alone' && %{stored} profiles counted=1

// With no thread left but the caller, a dumped file can be truncated.
// RUN: env LLVM_PROFILE_FILE=profile ./a.out rename ': > profile'

// With one thread, a shared shard never has to be covered.
// RUN: rm -r profiles && %{instrument} %s %{atomic} && ./a.out alone && %{stored} profiles counted=1
#include "Inputs/interface.h"
#include "case.h"
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { NumThreads = 16 };
static pthread_barrier_t Together;
LEAF(counted)

static void *waitTwice(void *Unused) {
  REPEAT(2) { pthread_barrier_wait(&Together); }
  return 0;
}

static void resetOften(void) {
  REPEAT(20) { __llvm_profile_reset_counters(); }
}

int main(int Argc, char **Argv) {
  if (!strcmp(Argv[1], "alone")) {
    resetOften();
    counted();
    _exit(0);
  }
  pthread_t Threads[NumThreads];
  pthread_barrier_init(&Together, 0, NumThreads + 1);
  REPEAT(NumThreads) { pthread_create(&Threads[Round], 0, waitTwice, 0); }
  pthread_barrier_wait(&Together);
  if (!strcmp(Argv[1], "resets"))
    resetOften();
  if (!strcmp(Argv[1], "rename"))
    __llvm_profile_set_filename("profile");
  pthread_barrier_wait(&Together);
  REPEAT(NumThreads) { pthread_join(Threads[Round], 0); }
  if (Argc > 2)
    assert(__llvm_profile_dump() == 0 && system(Argv[2]) == 0);
  resetOften();
}
