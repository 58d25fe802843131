// Calls step() as many times as its argument says.
int atoi(const char *);

volatile int Total;

__attribute__((noinline)) void step(int Round) {
  if (Round % 4 == 0)
    Total += Round;
}

int main(int Argc, char **Argv) {
  for (int Round = 0; Argc > 1 && Round < atoi(Argv[1]); ++Round)
    step(Round);
  return 0;
}
