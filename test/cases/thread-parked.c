// A server thread is still inside its loop when main returns.
// RUN: %{check-everywhere}
// ENTRY: serve 1
// BRANCH: serve 25000 75000
#include "work.h"
#include <pthread.h>
#include <semaphore.h>
#include <unistd.h>

static sem_t Idle;

KEEP void waitForWork(int Served) {
  if (Served == 100000) {
    sem_post(&Idle);
    pause();
  }
}

KEEP void *serve(void *Limit) {
  REPEAT((long)Limit) {
    waitForWork(Round);
    if (Round % 4 == 0)
      rare();
    else
      common();
  }
  return 0;
}

int main(void) {
  pthread_t Server;
  sem_init(&Idle, 0, 0);
  pthread_create(&Server, 0, serve, (void *)1000000);
  sem_wait(&Idle);
}
