// Runs a function in several threads at once.
#ifndef XPGO_TEST_IN_THREADS_H
#define XPGO_TEST_IN_THREADS_H

#include <assert.h>
#include <pthread.h>

struct Team {
  void (*Task)(void);
  pthread_barrier_t Together;
};

static void *joinTeam(void *Argument) {
  struct Team *Own = (struct Team *)Argument;
  pthread_barrier_wait(&Own->Together);
  Own->Task();
  return 0;
}

static void inThreads(int Count, void (*Task)(void)) {
  pthread_t Threads[1000];
  struct Team All = {Task};
  pthread_barrier_init(&All.Together, 0, Count);
  for (int Index = 0; Index < Count; ++Index)
    assert(pthread_create(&Threads[Index], 0, joinTeam, &All) == 0);
  for (int Index = 0; Index < Count; ++Index)
    pthread_join(Threads[Index], 0);
}

#endif
