// Threads share an indirect call.
// RUN: %{check-everywhere}
// STORED: dispatch:seldom=400000 dispatch:often=3600000
#include "in_threads.h"
#include "work.h"

static void task(void) {
  REPEAT(1000000) { dispatch(Round % 10 ? often : seldom); }
}

int main(void) { inThreads(4, task); }
