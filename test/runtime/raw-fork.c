// No fork handler runs, yet the child neither resets its parent's counts nor waits for its lock.
// RUN: rm -rf %t && %{check} --flags= --flags=-fPIC
// FLAGS: -pthread
// STORED: inParent=1000 inChild=200
#define _GNU_SOURCE
#include "Inputs/interface.h"
#include "case.h"
#include <pthread.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

LEAF(inParent)
LEAF(inChild)

static void *holdLockOften(void *Unused) {
  for (;;)
    __llvm_profile_register_write_file_atexit();
}

int main(void) {
  REPEAT(1000) { inParent(); }
  pthread_t Thread;
  pthread_create(&Thread, 0, holdLockOften, 0);
  REPEAT(200) {
    if (_Fork() == 0) {
      __llvm_profile_reset_counters();
      inChild();
      exit(0);
    }
    wait(0);
  }
}
