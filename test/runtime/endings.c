// Every ending keeps the counts, also in the middle of a loop that has no calls.
// RUN: %{scratch}
// RUN: %{instrument} -O2 %s -o endings
// RUN: ulimit -c 0
// RUN: ./endings quick_exit
// RUN: ./endings pthread_exit
// RUN: not --crash ./endings overflow
// RUN: not --crash ./endings fault
// RUN: %{stored} profiles dispatch=4000 dispatch:seldom=400
// RUN: llvm-profdata show --counts --function=fill profiles/* | FileCheck %s
// CHECK: Block counts: [{{.*}}10000{{[01]}}
#include "work.h"
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

KEEP int overflow(volatile int *Outer) {
  volatile int Frame[1000] = {*Outer};
  return overflow(Frame) + 1;
}

KEEP void fill(volatile char *Bytes, int Count) {
#pragma nounroll
  REPEAT(Count) { Bytes[Round] = 1; }
}

int main(int Argc, char **Argv) {
  work(1000);
  if (!strcmp(Argv[1], "quick_exit"))
    quick_exit(0);
  if (!strcmp(Argv[1], "pthread_exit"))
    pthread_exit(0);
  if (!strcmp(Argv[1], "overflow"))
    return overflow(&Argc);
  enum { Half = 1 << 20 };
  char *Bytes = mmap(0, 2 * Half, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  mprotect(Bytes + Half, Half, PROT_NONE);
  fill(Bytes + Half - 100000, Argc * Half);
}
