// Calls `first` three times in each round and `second` once, through pointers.
#include <stdlib.h>

#define KEEP __attribute__((noinline))
volatile int Sink;

#if defined(LIBRARY) || !defined(FOREIGN)
KEEP void second(void) { Sink = 2; }
#else
void second(void);
#endif

#ifndef LIBRARY
KEEP void first(void) { Sink = 1; }
KEEP void direct(void) { Sink = 3; }
KEEP void call(void (*Target)(void)) { Target(); }
void (*volatile Targets[])(void) = {first, first, first, second};
KEEP void again(void) { Targets[0](); }

int main(int Argc, char **Argv) {
  for (int Round = atoi(Argv[1]); Round; --Round) {
    for (int Index = 0; Index < 4; ++Index)
      call(Targets[Index]);
    direct();
  }
  if (Argc > 2)
    again();
}
#endif
