// A loop that is left with nothing to do but count is replaced by one add.

// RUN: %{scratch}
// RUN: xpgo-clang -O2 -fprofile-generate -S -emit-llvm %s -o - | FileCheck %s --check-prefix=CODE
// CODE-LABEL: define {{.*}} @fill
// CODE-NOT:   llvm.loop
// CODE:       ret void

// RUN: xpgo-clang -O2 -fprofile-generate=raw %s && ./a.out
// RUN: llvm-profdata show --function=fill --counts raw/* | FileCheck %s
// CHECK: Block counts: [1001, 3]
// RUN: llvm-profdata show --function=spin --counts raw/* | FileCheck %s --check-prefix=LONG
// RUN: rm -r raw && xpgo-clang %{i386} -O2 -fprofile-generate=raw %s && %{run-i386} ./a.out
// RUN: llvm-profdata show --function=spin --counts raw/* | FileCheck %s --check-prefix=LONG
// LONG: Block counts: [8000000000, 2]

__attribute__((noinline)) void fill(char *Bytes, int Count) {
  for (int Index = 0; Index < Count; ++Index)
    Bytes[Index] = 1;
}

__attribute__((noinline)) void spin(unsigned Count) {
  for (unsigned Index = 0; Index < Count; ++Index)
    ;
}

int main(void) {
  static char Bytes[1000];
  fill(Bytes, 0);
  fill(Bytes, 1);
  fill(Bytes, 1000);
  spin(4000000000);
  spin(4000000000);
}
