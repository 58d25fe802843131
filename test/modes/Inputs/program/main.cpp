#include "shared.h"
#include <stdio.h>

volatile int Which;

int main() {
  unsigned Sum = 0;
  for (int I = 0; I < 10000; ++I)
    Sum += choose(Which)(I) + counted(I) + viaOtherFile(I);
  printf("%u\n", Sum);
}
