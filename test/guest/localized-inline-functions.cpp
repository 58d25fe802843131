// A library goes through `ld -r` and `objcopy --localize-hidden`, and shares an inline function
// with the program. The counts are those that stock Clang gives.

// DEFINE: %{compile} = cxx="$compiler -O2 -fPIC -fprofile-generate=profiles -I%{inputs}" && \
// DEFINE:   $cxx -DFIRST -c %s -o first.o && $cxx -DSECOND -c %s -o second.o && \
// DEFINE:   $cxx -c %s -o main.o && ld -r first.o second.o -o grouped.o && \
// DEFINE:   ld -r --force-group-allocation first.o second.o -o flat.o && \
// DEFINE:   objcopy --localize-hidden grouped.o && objcopy --localize-hidden flat.o
// DEFINE: %{check} = rm -rf profiles && ./a.out && %{stored} profiles shared=123 internal=30
// RUN: %{scratch}
// RUN: for compiler in clang++ xpgo-clang++; do %{compile} || exit; \
// RUN:   for order in "main.o grouped.o" "main.o flat.o" "flat.o main.o"; do \
// RUN:     $cxx $order && %{check} || exit; done; done

// In this order the linker keeps only a local copy of the profile's name, and stock's link fails.
// RUN: $cxx grouped.o main.o && export LLVM_PROFILE_FILE=profiles/named && %{check}

#include "case.h"

KEEP inline void shared() { asm volatile(""); }
KEEP inline __attribute__((visibility("hidden"))) void internal() { asm volatile("nop"); }
void first(), second();

#if defined(FIRST)
void first() {
  REPEAT(100) shared();
  REPEAT(10) internal();
}
#elif defined(SECOND)
void second() {
  REPEAT(20) shared();
  REPEAT(20) internal();
}
#else
int main() {
  first();
  second();
  REPEAT(3) shared();
}
#endif
