// Each argument is the length of one phase.
#include <stdlib.h>

volatile int Total;

__attribute__((noinline)) static void parse(int Rounds) {
  while (Rounds--)
    Total += 1;
}

__attribute__((noinline)) static void write(int Rounds) {
  while (Rounds--)
    Total += 2;
}

__attribute__((noinline)) static void check(int Rounds) {
#ifdef EDITED
  if (Total < 0)
    Total = 0;
#endif
  while (Rounds--)
    Total += 3;
}

int main(int Argc, char **Argv) {
  parse(atoi(Argv[1]));
  write(atoi(Argv[2]));
  check(atoi(Argv[3]));
}
