// The program aborts.
// RUN: %{check-everywhere}
// STATUS: -6
// ENTRY: pick 4000
// BRANCH: pick 1000 3000
// STORED: dispatch:often=3600 dispatch:seldom=400
#include "work.h"
#include <stdlib.h>

int main(void) {
  work(4000);
  abort();
}
