// A naked function gets no counter, which would overwrite its arguments.

// RUN: %{scratch}
// RUN: for level in -O0 -O2; do \
// RUN:   for flags in -fprofile-generate "-fprofile-instr-generate -fcoverage-mapping"; do \
// RUN:     xpgo-clang $level $flags %s && ./a.out && \
// RUN:     xpgo-clang $level $flags -S -emit-llvm %s -o - | FileCheck %s || exit; done; done
// CHECK-LABEL: define {{.*}} @total
// CHECK-NEXT:  call void asm
// CHECK-NEXT:  unreachable

// Coverage can still be shown.
// RUN: llvm-profdata merge default.profraw -o all && llvm-cov report a.out -instr-profile=all

__attribute__((naked, noinline)) long total(long A, long B, long C, long D) {
  __asm__("lea (%rdi,%rsi),%rax; add %rdx,%rax; add %rcx,%rax; ret");
}

int main(void) { return total(1, 20, 300, 4000) != 4321; }
