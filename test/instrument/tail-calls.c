// Counting the calls that do not return must not turn a tail call into a deep stack.

// RUN: %{scratch}
// RUN: xpgo-clang -O2 -fprofile-generate=raw %s && ./a.out
// RUN: llvm-profdata show --function=hop --counts raw/* | FileCheck %s
// CHECK: Block counts: [5000001, 5000000]

long (*volatile Next)(long);
__attribute__((noinline)) long hop(long Left) { return Left ? Next(Left - 1) : 0; }
int main(void) {
  Next = hop;
  return hop(5000000);
}
