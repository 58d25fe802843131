// An ifunc resolver, and what it calls in its own file, run before a static program has
// thread-local storage.
// RUN: %{check} --flags= --flags=-static
// STORED: detect=1 chosen=100
#include "case.h"

LEAF(detect)
LEAF(chosen)

static void *resolve(void) {
  detect();
  return chosen;
}

void dispatched(void) __attribute__((ifunc("resolve")));

int main(void) {
  REPEAT(100) { dispatched(); }
}
