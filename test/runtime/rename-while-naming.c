// Another thread moves the profile at each step of a first call into a library. The target keeps its name.
// RUN: %{scratch}
// RUN: %{instrument} -fPIC -shared -DLIBRARY %s -o library.so && %{instrument} %s ./library.so
// RUN: for step in 1 2 3 4; do rm -f renamed && ./a.out $step && \
// RUN:   %{stored} renamed dispatch:inLibrary=100 || exit 1; done
#include "case.h"

#ifdef LIBRARY
LEAF(inLibrary)
#else
#include "Inputs/interface.h"
#include "work.h"
#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>

void inLibrary(void);
static void (*volatile Target)(void) = inLibrary;
static sem_t Stalled, Renamed;
static __thread int StepsLeft;

__attribute__((no_profile_instrument_function)) static void stall(void) {
  sem_post(&Stalled);
  sem_wait(&Renamed);
}

/// The runtime calls this, with no lock held, as it ends each piece of its work.
__attribute__((no_profile_instrument_function)) int pthread_setcancelstate(int State, int *Old) {
  if (!Old && StepsLeft && !--StepsLeft)
    stall();
  return 0;
}

static void *call(void *Step) {
  StepsLeft = atoi(Step);
  REPEAT(100) { dispatch(Target); }
  if (StepsLeft) {
    StepsLeft = 0;
    stall();
  }
  return 0;
}

int main(int Argc, char **Argv) {
  sem_init(&Stalled, 0, 0);
  sem_init(&Renamed, 0, 0);
  pthread_t Caller;
  pthread_create(&Caller, 0, call, Argv[1]);
  sem_wait(&Stalled);
  __llvm_profile_set_filename("renamed");
  sem_post(&Renamed);
  pthread_join(Caller, 0);
}
#endif
