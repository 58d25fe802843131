// The saved profiles are of this file as it is. Remake them with train.sh after any change.
#include <string.h>

#define KEEP __attribute__((noinline))
volatile int Sink;

KEEP void rare(void) { Sink = 1; }
KEEP void common(void) { Sink = 2; }
KEEP void dispatch(void (*Target)(void)) { Target(); }
KEEP void copy(char *To, const char *From, size_t Size) { memcpy(To, From, Size); }
KEEP void branch(int N) {
  if (N % 4 == 0 && N < 800)
    rare();
}

// Sixty-four functions with checksums for front-end hashes, so that their top bits vary.
// clang-format off
#define STEP_a if (Sink == 7) Sink = 0;
#define STEP_b while (Sink == 7) Sink = 0;
#define STEP_c for (; Sink == 7;) Sink = 0;
#define STEP_d do Sink = 0; while (Sink == 7);
#define FOUR(Do, X, Y) Do(X, Y, a) Do(X, Y, b) Do(X, Y, c) Do(X, Y, d)
#define SIXTEEN(Do, X) FOUR(Do, X, a) FOUR(Do, X, b) FOUR(Do, X, c) FOUR(Do, X, d)
#define ALL(Do) SIXTEEN(Do, a) SIXTEEN(Do, b) SIXTEEN(Do, c) SIXTEEN(Do, d)
#define DEFINE(X, Y, Z) \
  KEEP void long_##X##Y##Z(void) { STEP_a STEP_a common(); STEP_##X STEP_##Y STEP_##Z }
#define CALL(X, Y, Z) long_##X##Y##Z();
ALL(DEFINE)
KEEP void callAll(void) { for (int N = 0; N < 33; ++N) { ALL(CALL) } }
// clang-format on

int main(void) {
  char To[300], From[300] = "some text to copy";
  callAll();
  for (int N = 0; N < 4000; ++N) {
    branch(N);
    dispatch(N % 10 ? common : rare);
    copy(To, From, N % 5 ? 8 : 100);
    Sink = To[0];
  }
}
