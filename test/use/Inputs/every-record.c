// Its profile has leak records, call targets, sizes and fingerprints.
#include <setjmp.h>
#include <string.h>

#define KEEP __attribute__((noinline))
jmp_buf Back;
char From[64], To[64];
volatile int Sink;

KEEP void leave(int N) { longjmp(Back, N + 1); }
KEEP void copy(int N) { memcpy(To, From, N % 3 * 8); }
void (*volatile Targets[])(int) = {leave, copy};

int main(void) {
  for (volatile int N = 0; N < 500; ++N) {
    if (!setjmp(Back))
      Targets[N % 7 != 0](N);
    if (N % 3)
      Sink = 1;
  }
}
