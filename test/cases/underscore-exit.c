// The program skips its exit handlers.
// RUN: %{check-everywhere}
// STATUS: 0
// ENTRY: pick 4000
// BRANCH: pick 1000 3000
// STORED: dispatch:often=3600 dispatch:seldom=400
#include "work.h"
#include <unistd.h>

int main(void) {
  work(4000);
  _exit(0);
}
