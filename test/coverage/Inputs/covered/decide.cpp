#include "shared.h"

int decide(int A, int B, int C) {
  if ((A && B) || C)
    return twice(A);
  return static_cast<int>(larger(1.0, 2.0));
}

int uncalled(int A, int B) { return A && B; }
