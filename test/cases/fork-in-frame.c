// A frame that is live across fork goes on counting in both processes at once.
// RUN: %{check-everywhere}
// ENTRY: inBoth 1
// BRANCH: inBoth 1000000 3000000
#include "work.h"
#include <sys/wait.h>
#include <unistd.h>

KEEP int split(void) { return fork(); }

KEEP void inBoth(void) {
  split();
  REPEAT(2000000) {
    if (Round % 4 == 0)
      rare();
    else
      common();
  }
}

int main(void) {
  inBoth();
  wait(0);
}
