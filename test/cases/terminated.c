// A service is stopped with SIGTERM, and must still die of it.
// RUN: %{check-everywhere}
// STATUS: -15
// ENTRY: pick 4000
// BRANCH: pick 1000 3000
// STORED: dispatch:often=3600 dispatch:seldom=400
#include "work.h"
#include <signal.h>

int main(void) {
  work(4000);
  raise(SIGTERM);
}
