// A fork catches a thread in the runtime's destructor. The child's next thread gets that one's
// stack, and must not get its values too.
// RUN: %{scratch}
// RUN: %{instrument} %s && ./a.out && %{stored} profiles used=20
#include "case.h"
#include <pthread.h>
#include <semaphore.h>
#include <sys/wait.h>
#include <unistd.h>

LEAF(used)
static pthread_key_t Key;
static sem_t Ending, Forked;
static __thread int ShouldStall;

/// The runtime's destructor calls this.
__attribute__((no_profile_instrument_function)) int pthread_setcancelstate(int State, int *Old) {
  if (ShouldStall) {
    ShouldStall = 0;
    sem_post(&Ending);
    sem_wait(&Forked);
  }
  return 0;
}

static void *endDuringFork(void *Unused) {
  pthread_setspecific(Key, &Key);
  used();
  ShouldStall = 1;
  return 0;
}

static void *startInChild(void *Unused) {
  used();
  return pthread_getspecific(Key);
}

int main(void) {
  pthread_key_create(&Key, 0);
  sem_init(&Ending, 0, 0);
  sem_init(&Forked, 0, 0);
  REPEAT(10) {
    pthread_t Thread;
    pthread_create(&Thread, 0, endDuringFork, 0);
    sem_wait(&Ending);
    if (fork() == 0) {
      void *Inherited;
      pthread_create(&Thread, 0, startInChild, 0);
      pthread_join(Thread, &Inherited);
      _exit(Inherited != 0);
    }
    sem_post(&Forked);
    int Status;
    assert(wait(&Status) > 0 && Status == 0);
    pthread_join(Thread, 0);
  }
}
