// A target turns hot while another thread is held up in a save, at any point of it. It gets its slot.
// RUN: %{scratch}
// RUN: %{instrument} %s -O2 -mno-red-zone && ./a.out 0 > steps
// RUN: for step in $(seq 1 $(($(cat steps) / 20)) $(cat steps)); do rm -rf profiles && \
// RUN:   ./a.out $step > /dev/null && %{stored} profiles site:late=99..100 site:=180 || exit 1; done
#include "Inputs/crowded_site.h"
#include "Inputs/interface.h"
#include "Inputs/single_step.h"
#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>
#include <unistd.h>

static volatile long NumSteps, SlowStep;
static sem_t Filled, HeldUp;

SITE(site)

UNCOUNTED static void step(int Signal) {
  if (++NumSteps != SlowStep)
    return;
  sem_post(&HeldUp);
  usleep(20000);
}

static void *callAll(void *Unused) {
  REPEAT(10 * NumSlots) { site(Round % NumSlots); }
  sem_post(&Filled);
  sem_wait(&HeldUp);
  REPEAT(100) { site(Late); }
  return 0;
}

int main(int Argc, char **Argv) {
  SlowStep = atol(Argv[1]);
  sem_init(&Filled, 0, 0);
  sem_init(&HeldUp, 0, 0);
  pthread_t Worker;
  pthread_create(&Worker, 0, callAll, 0);
  sem_wait(&Filled);
  signal(SIGTRAP, step);
  STEP_THROUGH(__llvm_profile_write_file());
  sem_post(&HeldUp);
  pthread_join(Worker, 0);
  printf("%ld", NumSteps);
}
