#include <string.h>

#define KEEP __attribute__((noinline))
volatile int Sink;
KEEP void rare(void) { Sink = 1; }
KEEP static void common(void) { Sink = 2; }
KEEP void unused(void) { Sink = 3; }

KEEP int branch(int N) {
  if (N % 4 == 0)
    rare();
  else
    common();
  return N % 10 == 0 ? 5 : Sink;
}

KEEP int choose(int N, int A, int B) { return N % 10 == 0 ? A : B; }

KEEP void cases(int N) {
  switch (N % 8) {
  case 1:
    rare();
    break;
  case 2:
  case 3:
    common();
  }
}

KEEP void dispatch(void (*Target)(void)) { Target(); }
KEEP void copy(char *To, const char *From, size_t Size) { memcpy(To, From, Size); }

int main(void) {
  char To[300], From[300] = "some text to copy";
  for (int N = 0; N < 40000; ++N) {
    Sink = branch(N) + choose(N, 1, 2);
    cases(N);
    dispatch(N % 10 ? common : rare);
    copy(To, From, N % 5 ? 8 : 100);
    if (To[7] != 'x')
      return 1;
  }
}
