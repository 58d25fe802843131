// Calls twice() through a pointer 9 times in 10, and step() every time.
#include <stdio.h>
#include <stdlib.h>

int step(int Value);

static int twice(int Value) { return 2 * Value; }
static int thrice(int Value) { return 3 * Value; }
int (*volatile Operations[])(int) = {twice, thrice};

int main(int Argc, char **Argv) {
  int Rounds = Argc > 1 ? atoi(Argv[1]) : 0;
  long Total = 0;
  for (int Round = 0; Round < Rounds; ++Round)
    Total += Operations[Round % 10 == 0](step(Round));
  printf("total %ld\n", Total);
  return 0;
}
