// Counters do not stop a loop from being vectorised, and every trip is counted.

// RUN: %{scratch}
// RUN: xpgo-clang -O2 -fprofile-generate=raw -Rpass=loop-vectorize %s 2>&1 | grep 'vectorized loop'
// RUN: ./a.out && llvm-profdata show --function=total --counts raw/* | FileCheck %s
// RUN: for flags in -march=native -Os "-O3 -mllvm -prefer-predicate-over-epilogue=predicate-else-scalar-epilogue"; do \
// RUN:   rm -r raw && xpgo-clang -O2 $flags -fprofile-generate=raw %s && ./a.out && \
// RUN:   llvm-profdata show --function=total --counts raw/* | FileCheck %s || exit; done
// CHECK: Block counts: [44850, 300]

__attribute__((noinline)) int total(const int *Terms, int Count) {
  int Sum = 0;
  for (int Index = 0; Index < Count; ++Index)
    Sum += Terms[Index];
  return Sum;
}

int Terms[300];

int main(void) {
  int Sum = 0;
  for (int Count = 0; Count < 300; ++Count)
    Sum += total(Terms, Count);
  return Sum;
}
