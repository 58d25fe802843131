// Threads are cancelled in a hot loop's callee, and while they are taking their shards.
// RUN: %{check} --flags= --flags='-fexceptions -fPIC'
// ENTRY: serve 50
// BRANCH: serve 12500 37500
// STORED: cleanUp=50
#include "work.h"
#include <pthread.h>
#include <unistd.h>

KEEP void cleanUp(void *Unused) { __asm__ volatile(""); }

KEEP void stopAtEnd(int Served) {
  while (Served == 1000)
    usleep(100);
}

KEEP void *serve(void *Limit) {
  pthread_cleanup_push(cleanUp, 0);
  REPEAT((long)Limit) {
    stopAtEnd(Round);
    if (Round % 4 == 0)
      rare();
    else
      common();
  }
  pthread_cleanup_pop(0);
  return 0;
}

int main(void) {
  pthread_t Threads[50];
  REPEAT(50) {
    pthread_create(&Threads[Round], 0, serve, (void *)100000);
    pthread_cancel(Threads[Round]);
  }
  REPEAT(50) { pthread_join(Threads[Round], 0); }
}
