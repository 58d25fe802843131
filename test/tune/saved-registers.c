// A hot function saves no register for the sake of a rare call, but does for a call in a hot loop.
//
// RUN: %{train}
// RUN: %{tuned} %s -S -o - | FileCheck %s
// RUN: %{untuned} %s -S -o - | FileCheck %s --check-prefix STOCK
// RUN: %{tuned} %s -S -o - %{ppc64} | FileCheck %s --check-prefix PPC
// RUN: %{tuned} %s -S -o - %{mips64} | FileCheck %s --check-prefix MIPS
//
// The same after either kind of LTO.
// DEFINE: %{show} = llvm-objdump tuned --disassemble-symbols
// DEFINE: %{linked} = (%{show}=append && %{show}=repeat && %{show}=seldom) | FileCheck %s
// RUN: %{tuned} %s -flto -fuse-ld=lld -rdynamic -o tuned && ./tuned && %{linked}
// RUN: %{tuned} %s -flto=thin -fuse-ld=lld -rdynamic -o tuned && ./tuned && %{linked}
// RUN: %{untuned} %s -flto=thin -fuse-ld=lld -rdynamic -o tuned && not sh -c '%{linked}'

volatile long Sink;
__attribute__((noinline)) void grow(void) { Sink = 0; }

// CHECK-LABEL: append{{>?}}:
// CHECK-NOT:   push{{.*%r(bx|bp|1[2-5])}}
// CHECK:       ret
// STOCK-LABEL: append:
// STOCK:       pushq %rbx
// STOCK-LABEL: repeat:
// PPC-LABEL:   append:
// PPC-NOT:     std {{(1[4-9]|2[0-9]|30)}},
// PPC-LABEL:   repeat:
// MIPS-LABEL:  append:
// MIPS-NOT:    sd ${{(1[6-9]|2[0-3])}},
// MIPS-LABEL:  repeat:
__attribute__((noinline)) void append(long Size, long First, long Second) {
  if (Size % 1024 == 0)
    grow();
  Sink = First;
  if (Size % 1024 == 1)
    grow();
  Sink = Second;
}

// CHECK-LABEL: repeat{{>?}}:
// CHECK:       pushq %rbx
// CHECK:       call
__attribute__((noinline)) void repeat(long Times) {
  while (Times--)
    grow();
}

// Only the runs that get to the loop pay for its register.
// CHECK-LABEL: seldom{{>?}}:
// CHECK:       pushq %rbx
// CHECK:       call
__attribute__((noinline)) void seldom(long Size) {
  if (Size % 64 == 0)
    for (long Times = 20 + Sink; Times--;)
      grow();
}

int main(void) {
  for (long Size = 0; Size < 10000; ++Size) {
    append(Size, Sink, Sink);
    repeat(4 + Sink);
    seldom(Size);
  }
}
