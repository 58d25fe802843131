// An ifunc resolver, and what it calls in its own file, run before a static program has
// thread-local storage.
// RUN: rm -rf %t && %{check} --flags= --flags=-static
// STORED: detect=1 chosen=100

// What it calls in another file needs atomic counters.
// RUN: cd %t && %{instrument} %{atomic} -DDETECT -c %s -o detect.o
// RUN: %{instrument} -DRESOLVE -static %s detect.o -o apart && ./apart
// RUN: %{stored} profiles detect=1 chosen=100
#include "case.h"

#ifdef RESOLVE
void detect(void);
#else
LEAF(detect)
#endif

#ifndef DETECT
LEAF(chosen)

static void *resolve(void) {
  detect();
  return chosen;
}

void dispatched(void) __attribute__((ifunc("resolve")));

int main(void) {
  REPEAT(100) { dispatched(); }
}
#endif
