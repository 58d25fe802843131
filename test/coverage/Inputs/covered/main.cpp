#include "shared.h"

static int unused(int X) { return X ? 1 : 2; }

int main() {
  int Sum = 0;
  for (int I = 0; I < 12; ++I)
    Sum += decide(I % 2, I % 3, I > 8) + twice(I) + larger(I, 5);
  return Sum == 0;
}
