// Wherever a kill comes in a new name, the counts are in one of the two files, or in both.
// RUN: %{scratch} && export LLVM_PROFILE_FILE=out/old
// DEFINE: %{play} = rm -rf out && not --crash ./a.out 0 > steps && %{stored} out/new rare=250 && \
// DEFINE:   %{merged} out rare=250 && for step in $(seq 1 $(($(cat steps) / 40)) $(cat steps)); do \
// DEFINE:   rm -rf out && not --crash ./a.out $step > /dev/null && \
// DEFINE:   %{merged} out rare=250..500 dispatch:often=900..1800 || exit 1; done
// RUN: %{instrument} %s -mno-red-zone && %{play}
// The waiting thread does not get the only shard.
// RUN: rm -rf out && not --crash env XPGO_DISK_BUDGET_MB=0 ./a.out 0 && %{stored} out/new rare=250
// RUN: %{instrument} %s -mno-red-zone %{atomic} && %{play}
#include "Inputs/interface.h"
#include "Inputs/single_step.h"
#include "work.h"
#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>
#include <unistd.h>

static volatile long NumSteps, LastStep;
static sem_t Worked;

UNCOUNTED static void step(int Signal) {
  if (++NumSteps == LastStep)
    raise(SIGKILL);
}

static void *workAndStay(void *Unused) {
  work(500);
  sem_post(&Worked);
  for (;;)
    pause();
}

int main(int Argc, char **Argv) {
  LastStep = atol(Argv[1]);
  sem_init(&Worked, 0, 0);
  pthread_t Worker;
  pthread_create(&Worker, 0, workAndStay, 0);
  sem_wait(&Worked);
  work(500);
  signal(SIGTRAP, step);
  STEP_THROUGH(__llvm_profile_set_filename("out/new"));
  dprintf(STDOUT_FILENO, "%ld", NumSteps);
  raise(SIGKILL);
}
