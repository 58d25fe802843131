// With each linker and kind of link, an inline function has one set of counters however many
// objects hold it, in whatever modes, and --gc-sections drops a dead function's.

// DEFINE: %{target} =
// DEFINE: %{run} =
// DEFINE: %{cxx} = xpgo-clang++ %{target} -O1 -fprofile-generate=raw -ffunction-sections
// DEFINE: %{check} = rm -rf raw && %{run} ./a.out && cat raw/* > all.profraw && \
// DEFINE:   llvm-profdata show --all-functions --counts --ic-targets all.profraw \
// DEFINE:   | FileCheck %s --implicit-check-not=dead
// DEFINE: %{all} = %{cxx} -c %s -DFIRST -fPIC -fvisibility=hidden -o first.o && \
// DEFINE:   %{cxx} -c %s -DSECOND -fPIC -fvisibility=hidden -fprofile-update=atomic -o second.o && \
// DEFINE:   %{cxx} -c %s -o main.o && \
// DEFINE:   for linker in $linkers; do \
// DEFINE:     link="%{cxx} -fuse-ld=$linker -Wl,--gc-sections"; \
// DEFINE:     for kind in -pie -no-pie -static; do \
// DEFINE:       $link $kind first.o second.o main.o && %{check} || exit; done; \
// DEFINE:     $link -shared first.o second.o -o libboth.so && $link main.o ./libboth.so && %{check} || exit; \
// DEFINE:   done
// RUN: %{scratch}
// RUN: linkers="bfd lld"; %{all}
// RUN: %{cxx} -static-pie first.o second.o main.o -Wl,--gc-sections && %{check}

// gold must keep every record, so it keeps the dead function's too.
// RUN: for kind in -pie -no-pie "-pie -Wl,--gc-sections" "-static -Wl,--gc-sections"; do \
// RUN:   %{cxx} -fuse-ld=gold $kind first.o second.o main.o && rm -rf raw && ./a.out && \
// RUN:   llvm-profdata show --all-functions --counts --ic-targets raw/* | FileCheck %s || exit; done
// RUN: echo 'int main() {}' | xpgo-clang -xc - -fuse-ld=gold -fprofile-instr-generate && ./a.out
// RUN: llvm-profdata show default.profraw | grep 'Maximum function count: 1$'

// REDEFINE: %{target} = %{s390x}
// REDEFINE: %{run} = %{run-s390x}
// RUN: %{all}

// lld knows only the later ppc64 ABI.
// REDEFINE: %{target} = %{ppc64}
// REDEFINE: %{run} = %{run-ppc64}
// RUN: linkers=bfd; %{all}

// REDEFINE: %{target} = %{mips64}
// REDEFINE: %{run} = %{run-mips64}
// RUN: %{all}

// CHECK-DAG: Block counts: [42]
// CHECK-DAG: [ 0, _Z6sharedILi1EEvv, {{ *}}30 ]

#define EXPORT [[gnu::visibility("default")]]
template <int> [[gnu::noinline]] void shared() { asm volatile(""); }
EXPORT void first();
EXPORT void second();

#if defined(FIRST)
void first() {
#pragma unroll
  for (int Call = 0; Call < 12; ++Call)
    shared<1>();
}
void dead() { shared<1>(); }
#elif defined(SECOND)
void second() {
  static void (*volatile Pointer)() = shared<1>;
  static volatile int Left = 30;
  Pointer();
  if (Left = Left - 1, Left)
    second();
}
#else
int main() {
  first();
  second();
}
#endif
