// A function that makes no frame before its quick exit does not either when it is sampled.
//
// REQUIRES: clang-21-or-later
// RUN: %{scratch} && xpgo-clang -O2 -fprofile-generate=exact %s -o training && ./training > tallies
// DEFINE: %{compile} = xpgo-clang %{sampled} -fprofile-use=exact -mllvm -verify-machineinstrs %s
// RUN: %{compile} -S -o - | FileCheck %s
// RUN: %{compile} -S -o - -fplugin-arg-xpgo-tune=false | not FileCheck %s
// RUN: for flags in -g -fno-omit-frame-pointer -fstack-protector-all -fcf-protection -fPIC; do \
// RUN:   rm -rf samples && %{compile} $flags -o sampling && ./sampling | diff tallies - && \
// RUN:   %{near} samples < tallies || exit; done

#include <stdio.h>

long Steps;
__attribute__((noinline)) int step(const signed char *At) { return ++Steps % 7 + *At; }

// CHECK-LABEL: back:
// CHECK-NOT:   cfi_def_cfa
// CHECK:       back.counted
// CHECK-NOT:   cfi_def_cfa
// CHECK:       ret
// CHECK:       cfi_def_cfa
// CHECK-LABEL: main:
__attribute__((noinline)) int back(const signed char *Start, const signed char *At) {
  if (*At >= 0)
    return 0;
  const signed char *From = At;
  for (; From > Start; --From) {
    if (step(From) == 0)
      return 0;
    if (step(From - 1) > 3)
      break;
  }
  return (int)(At - From);
}

signed char Text[] = {1, 2, 3, -9, 4, 5, 6, 7};

int main(void) {
  long Sum = 0;
  for (long Trip = 0; Trip < 8000000; ++Trip)
    Sum += back(Text, Text + Trip % 8);
  printf("step=%ld\n", Steps);
  return Sum < 0;
}
