// Each program's main() has the same flow graph, and so the same record.
#include "serve.h"

int shared(int Value);
volatile int Total, Rounds = 3000;

int main(void) {
  for (int Round = 0; Round < Rounds; ++Round)
    Total = shared(serve(Round));
}
