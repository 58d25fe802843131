// In position-independent code, a thread asks the runtime for its shard at most once, whether it holds
// the first slot or a hashed one. The first slot passes on when its thread ends.
// RUN: %{scratch}
// RUN: %{instrument} -fPIC -DCOUNTED -c %s -o counted.o
// RUN: clang -I%{inputs} -c %s -o main.o
// RUN: %{instrument} -Wl,--wrap=__xpgo_attach_thread main.o counted.o && ./a.out
// RUN: %{stored} profiles tick=20000000
#include "case.h"

#ifdef COUNTED
LEAF(tick)
#else
#include "in_threads.h"

void tick(void);
static __thread int NumRequests;

void *__real___xpgo_attach_thread(void *, void *);
void *__wrap___xpgo_attach_thread(void *Copy, void *ThreadPointer) {
  ++NumRequests;
  return __real___xpgo_attach_thread(Copy, ThreadPointer);
}

static void task(void) {
  REPEAT(1000000) { tick(); }
  assert(NumRequests <= 1);
}

int main(void) {
  REPEAT(10) { inThreads(2, task); }
}
#endif
