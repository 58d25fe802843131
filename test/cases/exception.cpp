// Exceptions pass through a frame with no handler, before a branch and from one of its arms.
// RUN: %{check-everywhere}
// ENTRY: attempt 1000
// BRANCH: attempt 200 600
#include "work.h"

KEEP void failIf(bool Failed) {
  if (Failed)
    throw 1;
}

KEEP void attempt(int Number) {
  failIf(Number % 5 == 0);
  if (Number % 4 == 0)
    rare();
  else
    failIf(Number % 2);
  common();
}

int main() {
  REPEAT(1000) {
    try {
      attempt(Round);
    } catch (int) {
    }
  }
}
