// 400 threads, four at a time: the disk follows the four, not the 400.
// RUN: %{check-everywhere}
// ENTRY: pick 400000
// MAX-BYTES: 400000
#include "in_threads.h"
#include "work.h"

static void task(void) { work(1000); }

int main(void) {
  REPEAT(100) { inThreads(4, task); }
}
