// Counters do not stop a loop from carrying what it has just stored in a register.

// RUN: %{scratch}
// RUN: xpgo-clang -O2 -fprofile-generate -S -emit-llvm %s -o - -fno-discard-value-names \
// RUN:   | FileCheck %s --check-prefix=CODE --implicit-check-not='call void @llvm.pseudoprobe'
// CODE: store_forwarded

// RUN: xpgo-clang -O2 -fprofile-generate=raw %s && ./a.out
// RUN: llvm-profdata show --function=accumulate --counts raw/* | FileCheck %s
// CHECK: Block counts: [1998, 2]

__attribute__((noinline)) void accumulate(int *Sums, int *Other, const int *Terms, long Count) {
  for (long Index = 0; Index < Count; ++Index) {
    Sums[Index + 1] = Terms[Index] + 2;
    Other[Index] = Sums[Index] * 3;
  }
}

int main(void) {
  static int Sums[1000], Other[1000], Terms[1000];
  accumulate(Sums, Other, Terms, 999);
  accumulate(Sums, Sums, Sums, 999);
}
