// A thread is cancelled at any instant, also while the runtime works for it. Nothing stays locked.
// RUN: %{scratch}
// RUN: %{instrument} %s && timeout 120 ./a.out && %{stored} profiles joined=1000
#include "case.h"
#include <pthread.h>

LEAF(work)
LEAF(joined)
static _Atomic int HasStarted;

static void *serve(void *Rounds) {
  pthread_setcanceltype(PTHREAD_CANCEL_ASYNCHRONOUS, 0);
  HasStarted = 1;
  REPEAT((long)Rounds) { work(); }
  return 0;
}

int main(void) {
  REPEAT(1000) {
    pthread_t Thread;
    HasStarted = 0;
    pthread_create(&Thread, 0, serve, (void *)(Round % 100 * 20L));
    while (!HasStarted) {
    }
    pthread_cancel(Thread);
    pthread_join(Thread, 0);
    joined();
  }
}
