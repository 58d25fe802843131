// What training never saw is not made slow.

// REQUIRES: clang-22-or-later
// RUN: %{scratch}
// RUN: xpgo-clang -O2 -fprofile-generate=raw %s && ./a.out
// RUN: xpgo-clang -O2 -fprofile-use=raw -S -emit-llvm %s -o - | FileCheck %s --check-prefix=FULL
// FULL: !"function_entry_count", i64 0}
// FULL: !"branch_weights", i32 0, i32 100000}

// With partial training, a function that never ran is the plain build's.
// RUN: xpgo-clang -O2 -fprofile-use=raw -fplugin-arg-xpgo-partial-training -ffunction-sections -c %s -o partial.o
// RUN: clang -O2 -ffunction-sections -c %s -o plain.o
// RUN: for kind in partial plain; do llvm-objcopy --dump-section .text.sum=$kind.bin $kind.o || exit; done
// RUN: cmp partial.bin plain.bin
// RUN: xpgo-clang -O2 -fprofile-use=raw -fplugin-arg-xpgo-partial-training -S -emit-llvm %s -o - \
// RUN:   | FileCheck %s --check-prefix=PARTIAL --implicit-check-not='{ cold'
// PARTIAL: !"branch_weights", i32 {{[1-9][0-9]*}}, i32 100000}

// An unrelated program's profile changes nothing, though it has a `main` too.
// RUN: xpgo-clang -O2 -fprofile-generate=unrelated %S/Inputs/program.c && ./a.out
// RUN: xpgo-clang -O2 -fprofile-use=unrelated -w -ffunction-sections -c %s -o unrelated.o
// RUN: cmp unrelated.o plain.o

// In a large program LLVM takes a function with no counts for a cold one.
// RUN: { echo :ir; for n in $(seq 13000); do printf "f$n\n1\n1\n100000\n"; done; } > large.proftext
// RUN: llvm-profdata merge --text raw --function=check -o known.proftext
// RUN: llvm-profdata merge large.proftext known.proftext -o large.profdata
// RUN: xpgo-clang -O2 -fprofile-use=large.profdata -ffunction-sections -c %s -o large.o
// RUN: llvm-objcopy --dump-section .text.sum=large.bin large.o && cmp large.bin plain.bin

volatile int Failures;

int sum(const int *Values, int Count) {
  int Total = 0;
  for (int Index = 0; Index < Count; ++Index)
    Total += Values[Index] / 3;
  return Total;
}

__attribute__((noinline)) void check(int N) {
  if (N < 0)
    ++Failures;
}

int main(void) {
  volatile int Count = 100000;
  while (Count--)
    check(Count);
}
