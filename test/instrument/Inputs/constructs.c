// Every kind of control flow that C can give the spanning tree.
#include <string.h>

#define KEEP __attribute__((noinline))
volatile int Sink;
KEEP static void effect(int Value) { Sink = Value; }
static void (*volatile Indirect)(int) = effect;

KEEP int selects(int A, int B) { return (A % 3 ? 4 : 7) + (B > 5 ? A : B); }

KEEP void cases(int N) {
  switch (N % 9) {
  case 0:
  case 2:
  case 5:
    effect(1);
    __attribute__((fallthrough));
  case 1:
  case 7:
    Indirect(2);
    break;
  case 3:
  case 4:
    return;
  default:
    effect(3);
  }
  Sink = 4;
}

KEEP int interpret(const char *Code) {
  static void *const Steps[] = {&&Add, &&Double, &&Stop};
  int Value = 0;
  if (*Code == 1)
    goto Double;
  goto *Steps[(int)*Code];
Add:
  Value += 3;
  goto *Steps[(int)*++Code];
Double:
  Value *= 2;
  if (Value > 20)
    goto Stop;
  goto *Steps[(int)*++Code];
Stop:
  return Value;
}

KEEP int assembly(int N) {
  if (N % 5 == 0)
    goto Odd;
  __asm__ goto("testl $1, %0; jnz %l1" : : "r"(N) : "cc" : Odd);
  effect(5);
Odd:
  return N;
}

KEEP int countDown(int N) {
  if (N <= 0)
    return Sink;
  Sink = N;
  __attribute__((musttail)) return countDown(N - 1);
}

KEEP int memory(char *To, const char *From, unsigned Size) {
  memcpy(To, From, Size);
  memset(To, 0, Size / 2);
  return memcmp(To, From, Size);
}

KEEP void irreducible(int N) {
  if (N & 1)
    goto Second;
First:
  effect(N--);
Second:
  Sink = N--;
  if (N > 0)
    goto First;
}

__attribute__((naked)) int bare(void) { __asm__("movl $7, %eax; ret"); }
__attribute__((no_profile_instrument_function)) KEEP void unwatched(void) { effect(6); }
__attribute__((weak)) void replaceable(void) { effect(7); }
void neverCalled(void) { effect(8); }

static int chosen(void) { return 9; }
KEEP static int prefersFirst(void) { return Sink >= 0; }
static int (*resolve(void))(void) { return prefersFirst() ? chosen : bare; }
int resolved(void) __attribute__((ifunc("resolve")));

int main(void) {
  char To[700], From[700] = {0};
  for (int N = 0; N < 600; ++N) {
    Sink = selects(N, N % 11) + assembly(N) + countDown(N % 4) + memory(To, From, N);
    cases(N);
    irreducible(N % 7);
    Sink = interpret(N % 3 ? "\0\1\0\1\1\2" : "\1\0\2");
  }
  unwatched();
  replaceable();
  return bare() + resolved() != 16;
}
