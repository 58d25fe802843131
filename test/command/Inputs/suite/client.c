int shared(int Value);
volatile int Total, Rounds = 500;

__attribute__((noinline)) int ask(int Value) { return Value * 5; }

int main(void) {
  for (int Round = 0; Round < Rounds; ++Round)
    Total = shared(ask(Round));
}
