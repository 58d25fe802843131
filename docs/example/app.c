// Finds the longest Collatz chain that starts below the argument.
#include <stdio.h>
#include <stdlib.h>

static unsigned long long halve(unsigned long long Value) { return Value / 2; }
static unsigned long long grow(unsigned long long Value) {
  return 3 * Value + 1;
}

unsigned long long (*Rules[])(unsigned long long) = {halve, grow};

int main(int Argc, char **Argv) {
  int Limit = Argc > 1 ? atoi(Argv[1]) : 1000;
  int Longest = 0;
  for (int Start = 1; Start < Limit; ++Start) {
    int Length = 0;
    for (unsigned long long Value = Start; Value != 1; ++Length)
      Value = Rules[Value % 2](Value);
    if (Length > Longest)
      Longest = Length;
  }
  printf("%d steps\n", Longest);
  return 0;
}
