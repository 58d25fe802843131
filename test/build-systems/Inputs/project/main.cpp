#include <cstdlib>

extern "C" int step(int Value);

int main(int Argc, char **Argv) {
  int Rounds = Argc > 1 ? std::atoi(Argv[1]) : 0;
  int Total = 0;
  for (int Round = 0; Round < Rounds; ++Round)
    Total = step(Total);
  return Total != Rounds;
}
