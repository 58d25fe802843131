// Work done before a fork counts once. Parent and children then run side by side.
// RUN: %{check-everywhere}
// ENTRY: before 1000
// ENTRY: pick 2000000
// BRANCH: pick 500000 1500000
#include "work.h"
#include <sys/wait.h>
#include <unistd.h>

LEAF(before)

int main(void) {
  REPEAT(1000) { before(); }
  REPEAT(3) {
    if (fork() == 0)
      break;
  }
  REPEAT(500000) { pick(Round); }
  while (wait(0) > 0) {
  }
}
