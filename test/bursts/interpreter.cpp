// An interpreter's loop is entered once, and repeats itself with a period that
// divides the sampler's. Its handlers throw, jump and walk the stack in both
// copies, and the samples agree with what it counts for itself.
//
// DEFINE: %{flags} =
// DEFINE: %{run} =
// DEFINE: %{cycle} = rm -rf samples first && \
// DEFINE:   xpgo-clang++ %{sampled} %{flags} -g %s -o first-build && \
// DEFINE:   %{run} ./first-build > tallies && \
// DEFINE:   %{near} samples < tallies && mv samples first && \
// DEFINE:   xpgo-clang++ %{sampled} %{flags} -g -fprofile-use=first %s -o second-build -Werror && \
// DEFINE:   %{run} ./second-build | diff tallies - && %{near} samples < tallies
// RUN: %{scratch}
// RUN: %{cycle}
// RUN: llvm-profdata show --function=__xpgo_samples --counts samples/* | FileCheck %s --check-prefix=FEW
// FEW: Block counts: [{{[0-9]{4,5}\]}}
//
// Stock Clang takes the profile too, and finds the usual target and size.
// RUN: llvm-profdata merge samples -o samples.profdata
// RUN: clang++ -O2 -fprofile-use=samples.profdata -Rpass=pgo- -c %s 2>&1 | FileCheck %s --check-prefix=STOCK
// STOCK: Promote indirect call to usual
// STOCK: optimized memcpy
//
// RUN: XPGO_SAMPLE_PERIOD=1 ./second-build | diff tallies -
//
// REDEFINE: %{flags} = -fPIC
// RUN: %{cycle}
// REDEFINE: %{flags} = %{s390x}
// REDEFINE: %{run} = %{run-s390x}
// RUN: %{cycle}
// REDEFINE: %{flags} = %{ppc64}
// REDEFINE: %{run} = %{run-ppc64}
// RUN: %{cycle}
// REDEFINE: %{flags} = %{mips64}
// REDEFINE: %{run} = %{run-mips64}
// RUN: %{cycle}

#include <setjmp.h>
#include <stdio.h>
#include <string.h>
#include <unwind.h>

#define APART extern "C" __attribute__((noinline))

long Usual, Unusual, Thrown, Jumped, Walked;
jmp_buf Recovery;
char From[64], To[64];
volatile size_t Size = 8;

APART void usual() { ++Usual; }
APART void unusual() { ++Unusual; }
void (*volatile Targets[])() = {usual, usual, usual, unusual};

APART void fail() { throw 1; }
APART void jump() { longjmp(Recovery, 1); }
APART void protect() {
  if (setjmp(Recovery))
    ++Jumped;
  else
    jump();
}

APART void walk() {
  int Depth = 0;
  _Unwind_Backtrace(
      [](_Unwind_Context *, void *Frames) {
        ++*static_cast<int *>(Frames);
        return _URC_NO_REASON;
      },
      &Depth);
  Walked += Depth >= 3;
}

APART void interpret(long Steps) {
  static const void *const Handlers[] = {&&Call, &&Copy, &&Call, &&Branch};
  long Step = 0;
#define NEXT goto *Handlers[++Step % 4]
Call:
  Targets[Step / 2 % 4]();
  NEXT;
Copy:
  memcpy(To, From, Size);
  NEXT;
Branch:
  if (Step % 2'000 == 3) {
    try {
      fail();
    } catch (int) {
      ++Thrown;
    }
    protect();
    walk();
  }
  if (Step < Steps)
    NEXT;
}

int main() {
  interpret(20'000'000);
  printf("usual=%ld unusual=%ld fail=%ld jump=%ld walk=%ld\n", Usual, Unusual, Thrown, Jumped,
         Walked);
  printf("interpret:usual=%ld interpret:unusual=%ld\n", Usual, Unusual);
}
