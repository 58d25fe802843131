// An interpreter that steps a pointer counts down only where its program jumps. One that never
// jumps, like a lexer, counts down in each handler. Both are sampled, near their own tallies, and
// exact at a period of 1.
//
// DEFINE: %{flags} =
// DEFINE: %{run} =
// DEFINE: %{compile} = xpgo-clang %{sampled} %{flags} -fprofile-use=exact -fverify-intermediate-code
// DEFINE: %{agree} = cmp -s <(counts $f exact) <(counts $f samples)
// DEFINE: %{cycle} = rm -rf samples exact && \
// DEFINE:   xpgo-clang -O2 %{flags} -fprofile-generate=exact %s -o training && \
// DEFINE:   %{run} ./training > tallies && %{compile} -g %s -o sampling && \
// DEFINE:   %{run} ./sampling | diff tallies - && %{near} samples < tallies && \
// DEFINE:   for f in interpret scan; do ! %{agree} || exit 1; done && \
// DEFINE:   rm -r samples && XPGO_SAMPLE_PERIOD=1 %{run} ./sampling | diff tallies - && \
// DEFINE:   for f in interpret scan; do %{agree} || exit 1; done
// RUN: %{scratch}
// RUN: counts() { llvm-profdata show --counts --function=$1 $2/* | grep "counts: .*,"; }
// RUN: %{cycle}
//
// RUN: %{compile} -S -emit-llvm %s -o - | FileCheck %s --check-prefix=IR
// A burst goes on through the first one's handlers, by a switch.
// IR-LABEL: define {{.*}} @interpret(
// IR:       switch
// IR-LABEL: define {{.*}} @scan(
// IR-NOT:   switch
// IR-LABEL: define {{.*}} @main(
//
// REDEFINE: %{flags} = -fPIC -flto=thin -fuse-ld=lld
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

#include <stdio.h>

#define APART __attribute__((noinline))

enum { Add, AddToo, Double, Unused, Skip, Nothing, Again, Stop };

long Added, Doubled, Skipped, Letters, Spaces;
APART void add(void) { ++Added; }
APART void twice(void) { ++Doubled; }
APART void skip(void) { ++Skipped; }
APART void letter(void) { ++Letters; }
// The profile then says how often each loop called each.
#define CALL(Function) ((void (*volatile)(void)){Function})()

APART void interpret(const unsigned char *Pc, long Trips) {
  static const void *const Handlers[] = {&&OnAdd,  &&OnAdd,     &&OnDouble, NULL,
                                         &&OnSkip, &&OnNothing, &&OnAgain,  &&OnStop};
  goto *Handlers[*Pc++];
OnAdd:
  CALL(add);
  goto *Handlers[*Pc++];
OnDouble:
  CALL(twice);
  goto *Handlers[*Pc++];
OnSkip:
  if (Trips % 3 == 0) {
    CALL(skip);
    ++Pc;
  }
OnNothing:
  goto *Handlers[*Pc++];
OnAgain:
  if (--Trips) {
    Pc -= *Pc;
    goto *Handlers[*Pc++];
  }
  ++Pc;
  goto *Handlers[*Pc++];
OnStop:;
}

APART void scan(const char *Next) {
  static const void *const Kinds[] = {&&OnSpace, &&OnLetter, &&OnEnd};
  goto *Kinds[(int)*Next++];
OnSpace:
  ++Spaces;
  goto *Kinds[(int)*Next++];
OnLetter:
  CALL(letter);
  goto *Kinds[(int)*Next++];
OnEnd:;
}

const unsigned char Program[] = {Add, Skip, Double, AddToo, Nothing, Again, 6, Stop};
char Text[3000000];

int main(void) {
  interpret(Program, 3000000);
  for (unsigned Place = 0; Place < sizeof Text; ++Place)
    Text[Place] = Place % 5 != 0;
  Text[sizeof Text - 1] = 2;
  scan(Text);
  printf("interpret:add=%ld interpret:twice=%ld interpret:skip=%ld scan:letter=%ld\n", Added,
         Doubled, Skipped, Letters);
}
