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
static sem_t Ready, Forking;

static void *endDuringFork(void *Unused) {
  pthread_setspecific(Key, &Key);
  used();
  sem_post(&Ready);
  sem_wait(&Forking);
  return 0;
}

static void *startInChild(void *Unused) {
  used();
  return pthread_getspecific(Key);
}

static void prepare(void) {
  sem_post(&Forking);
  usleep(3000);
}

/// Ahead of the runtime's handlers, so that this one runs within them.
static void setUp(void) { pthread_atfork(prepare, 0, 0); }
__attribute__((section(".preinit_array"), used)) static void (*const Early)(void) = setUp;

int main(void) {
  pthread_key_create(&Key, 0);
  sem_init(&Ready, 0, 0);
  sem_init(&Forking, 0, 0);
  REPEAT(10) {
    pthread_t Thread;
    pthread_create(&Thread, 0, endDuringFork, 0);
    sem_wait(&Ready);
    if (fork() == 0) {
      void *Inherited;
      pthread_create(&Thread, 0, startInChild, 0);
      pthread_join(Thread, &Inherited);
      _exit(Inherited != 0);
    }
    int Status;
    assert(wait(&Status) > 0 && Status == 0);
    pthread_join(Thread, 0);
  }
}
