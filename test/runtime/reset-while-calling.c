// A reset gives a running thread's call site the slots of an earlier run. Only a call that is under
// way may count under one of their names.
// RUN: %{scratch}
// RUN: %{instrument} %s -O2
// RUN: for try in $(seq 20); do rm -rf profiles && ./a.out earlier && ./a.out && \
// RUN:   %{stored} profiles site:evicted=0..2 || exit 1; done
#include "Inputs/crowded_site.h"
#include "Inputs/interface.h"
#include <pthread.h>

static volatile long NumLate;
static volatile int IsOver;

SITE(site)

static void *fill(void *Unused) {
  REPEAT(NumSlots) { site(Round); }
  return 0;
}

static void *callLate(void *Unused) {
  for (; !IsOver; ++NumLate)
    site(Late);
  return 0;
}

int main(int Argc, char **Argv) {
  pthread_t Worker;
  pthread_create(&Worker, 0, Argc > 1 ? fill : callLate, 0);
  if (Argc == 1) {
    while (NumLate < 100000) {
    }
    __llvm_profile_reset_counters();
  }
  IsOver = 1;
  pthread_join(Worker, 0);
}
