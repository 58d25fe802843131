// Counting the calls that do not return must not turn a tail call into a deep stack.

// RUN: %{scratch}
// RUN: xpgo-clang -O2 -fprofile-generate=raw %s && ./a.out
// RUN: xpgo-clang -O2 -fprofile-use=raw -S -emit-llvm %s -o - | FileCheck %s
// CHECK: "function_entry_count", i64 5000001

long (*volatile Next)(long);
__attribute__((noinline)) long hop(long Left) { return Left ? Next(Left - 1) : 0; }
int main(void) {
  Next = hop;
  return hop(5000000);
}
