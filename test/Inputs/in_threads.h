// Runs a function in several threads at once.
#ifndef XPGO_TEST_IN_THREADS_H
#define XPGO_TEST_IN_THREADS_H

#include <assert.h>
#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

struct Team {
  void (*Task)(void);
  pthread_barrier_t Together;
  int NumJoined;
};

static void *joinTeam(void *Argument) {
  struct Team *Own = (struct Team *)Argument;
  // Left alone, short tasks tend to take turns on one processor, and so never race.
  unsigned long Processor = 1UL << __atomic_fetch_add(&Own->NumJoined, 1, __ATOMIC_RELAXED) % 2;
  syscall(SYS_sched_setaffinity, 0, sizeof(Processor), &Processor);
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
