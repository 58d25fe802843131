// The program exits while threads in a library keep asking the other runtimes about new call targets.
// RUN: %{scratch}
// RUN: %{instrument} -fPIC -shared -DLIBRARY %s -o library.so && %{instrument} %s ./library.so
// RUN: for run in $(seq 20); do timeout -s KILL 60 ./a.out || exit 1; done
// RUN: %{stored} profiles run=160
#include "case.h"
#include <pthread.h>

void callAll(pthread_barrier_t *Started);

#ifdef LIBRARY
// More functions than the runtime remembers.
__asm__(".text; .balign 4; Returns: .rept 65536; .balign 4; ret; .endr");
extern __attribute__((visibility("hidden"))) const int Returns[];

void callAll(pthread_barrier_t *Started) {
  pthread_barrier_wait(Started);
  for (unsigned short Index = 0;; ++Index)
    ((void (*)(void))(Returns + Index))();
}
#else
static void *run(void *Started) {
  callAll(Started);
  return 0;
}

int main(void) {
  enum { NumThreads = 8 };
  static pthread_barrier_t Started;
  pthread_barrier_init(&Started, 0, NumThreads + 1);
  pthread_t Thread;
  REPEAT(NumThreads) { pthread_create(&Thread, 0, run, &Started); }
  pthread_barrier_wait(&Started);
}
#endif
