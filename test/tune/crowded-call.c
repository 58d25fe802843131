// A rare call whose arguments fill nearly every scratch register still compiles.
//
// RUN: %{train}
// RUN: %{tuned} %s -o tuned && ./tuned

typedef long __attribute__((preserve_none)) (*Handler)(long, long, long, long, long, long, long,
                                                       long, long, long, long, long);
Handler *volatile Table;
volatile long State;

__attribute__((noinline)) void tick(void) { State = 0; }

__attribute__((noinline)) long step(void) {
  tick();
  if (State <= 1000000)
    return 0;
  State = Table[State](1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12);
  return 1;
}

int main(void) {
  long Sum = 0;
  for (long Round = 0; Round < 100000; ++Round)
    Sum += step();
  return Sum;
}
