#include <string.h>
#define KEPT __attribute__((noinline))

char From[64], To[64];
volatile int Size = 8;

KEPT void hot(int X) { memcpy(To, From, X); }
KEPT void once(void) { Size = 8; }
KEPT void never(void) { Size = 0; }
void (*volatile Callee)(int) = hot;

int main(void) {
  once();
  for (int I = 0; I < 5000; ++I)
    if (Size)
      Callee(Size);
}
