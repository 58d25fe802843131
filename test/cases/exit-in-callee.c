// The hot loop never returns: something that it calls exits.
// RUN: %{check-everywhere}
// ENTRY: simulate 1
// BRANCH: simulate 25000 75000
#include "work.h"
#include <stdlib.h>

KEEP void stopAtEnd(int Step) {
  if (Step == 100000)
    exit(0);
}

KEEP void simulate(int Steps) {
  REPEAT(Steps) {
    stopAtEnd(Round);
    if (Round % 4 == 0)
      rare();
    else
      common();
  }
}

int main(int Argc, char **Argv) { simulate(Argc * 1000000); }
