// Four threads run one function at once.
// RUN: %{check-everywhere}
// ENTRY: pick 4000000
// BRANCH: pick 1000000 3000000
#include "in_threads.h"
#include "work.h"

static void task(void) {
  REPEAT(1000000) { pick(Round); }
}

int main(void) { inThreads(4, task); }
