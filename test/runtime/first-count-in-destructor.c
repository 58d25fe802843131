// Threads, each on a stack of its own, first count in the third round of their key destructors. They
// still hand their shard on.
// RUN: %{scratch}
// RUN: %{instrument} %s && ./a.out 1 && wc -c < $(ls profiles/*) > size && ./a.out 100
// RUN: %{stored} profiles hit=101 && test $(cat profiles/* | wc -c) -le $((4 * $(cat size)))
#include "case.h"
#include <pthread.h>
#include <stdlib.h>

enum { StackSize = 1 << 17 };
static pthread_key_t Key;

LEAF(hit)

UNCOUNTED static void destroy(void *RoundsLeft) {
  if (RoundsLeft == (void *)1)
    hit();
  else
    pthread_setspecific(Key, (char *)RoundsLeft - 1);
}

UNCOUNTED static void *arm(void *Unused) {
  pthread_setspecific(Key, (void *)3);
  return 0;
}

int main(int Argc, char **Argv) {
  pthread_key_create(&Key, destroy);
  REPEAT(atoi(Argv[1])) {
    pthread_attr_t Own;
    pthread_attr_init(&Own);
    pthread_attr_setstack(&Own, aligned_alloc(4096, StackSize), StackSize);
    pthread_t Thread;
    pthread_create(&Thread, &Own, arm, 0);
    pthread_join(Thread, 0);
  }
}
