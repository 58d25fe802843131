// A program reads its own counters, with every thread's counts in them, as under stock Clang.

// RUN: %{scratch}
// RUN: clang -fprofile-instr-generate -I%{inputs} %s -o stock && ./stock > expected
// RUN: FileCheck %s < expected
// RUN: for flags in "" -fPIC -fprofile-update=atomic; do \
// RUN:   xpgo-clang -fprofile-instr-generate -I%{inputs} $flags %s && \
// RUN:   ./a.out | diff expected - || exit; done

// CHECK:      3 counters:{{$}}
// CHECK-NEXT: 3 counters: 7 41
// CHECK-NEXT: 3 counters: 7 141
// CHECK-NEXT: 3 counters: 5

#include "case.h"
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

char *__llvm_profile_begin_counters(void), *__llvm_profile_end_counters(void);
uint64_t __llvm_profile_get_num_counters(const char *Begin, const char *End);
void __llvm_profile_reset_counters(void);

LEAF(first)
LEAF(second)
LEAF(unused)

UNCOUNTED static int compare(const void *Left, const void *Right) {
  return *(const int *)Left - *(const int *)Right;
}

/// Sorted, because the order of the counters is the linker's choice.
UNCOUNTED static void show(void) {
  const char *Begin = __llvm_profile_begin_counters();
  int Size = __llvm_profile_get_num_counters(Begin, __llvm_profile_end_counters());
  int Counts[Size];
  for (int Index = 0; Index < Size; ++Index)
    Counts[Index] = ((const uint64_t *)Begin)[Index];
  qsort(Counts, Size, sizeof(int), compare);
  printf("%d counters:", Size);
  for (int Index = 0; Index < Size; ++Index)
    if (Counts[Index])
      printf(" %d", Counts[Index]);
  puts("");
}

UNCOUNTED static void *inThread(void *Unused) {
  REPEAT(100) first();
  return Unused;
}

UNCOUNTED int main(void) {
  show();
  REPEAT(41) first();
  REPEAT(7) second();
  show();

  pthread_t Thread;
  assert(pthread_create(&Thread, 0, inThread, 0) == 0 && pthread_join(Thread, 0) == 0);
  show();

  __llvm_profile_reset_counters();
  REPEAT(5) second();
  show();
}
