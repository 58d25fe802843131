// Even when 256 similar cases are all hot, tuning adds at most a tenth to the code.
//
// RUN: %{train}
// RUN: %{tuned} %s -c -o tuned.o && %{untuned} %s -c -o untuned.o
// RUN: size() { llvm-nm --size-sort -t d $1 | awk '$3 == "interpret" { print $1 + 0 }'; }
// RUN: test $(size tuned.o) -gt $(size untuned.o)
// RUN: test $(size tuned.o) -le $(($(size untuned.o) * 11 / 10))

volatile long Sink;
__attribute__((noinline)) void emit(long Value) { Sink = Value; }

#define CASE(N)                                                                                    \
  case N:                                                                                          \
    if ((A ^ B) & 1 << (N) % 9)                                                                    \
      A += B * (N) + C;                                                                            \
    else                                                                                           \
      B ^= A + (N), emit(C);                                                                       \
    C += A >> (1 + (N) % 7);                                                                       \
    break;
#define FOUR(N) CASE(N) CASE(N + 1) CASE(N + 2) CASE(N + 3)
#define SIXTEEN(N) FOUR(N) FOUR(N + 4) FOUR(N + 8) FOUR(N + 12)
#define SIXTY_FOUR(N) SIXTEEN(N) SIXTEEN(N + 16) SIXTEEN(N + 32) SIXTEEN(N + 48)

__attribute__((noinline)) void interpret(const int *Code, int Steps) {
  unsigned long A = 1, B = 2, C = 3;
  while (Steps--)
    switch (Code[Steps % 256]) { SIXTY_FOUR(0) SIXTY_FOUR(64) SIXTY_FOUR(128) SIXTY_FOUR(192) }
  emit(A + B + C);
}

int main(void) {
  int Code[256];
  for (int I = 0; I < 256; ++I)
    Code[I] = I;
  interpret(Code, 1000000);
}
