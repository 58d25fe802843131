// A hot function gets a version for newer processors only if that is cheaper, gives the same
// results, and is not ruled out by the flags.
//
// REQUIRES: clang-21-or-later
// RUN: %{train}
// DEFINE: %{versions} = %{tuned} %s -o tuned -Rpass=xpgo-tune
// RUN: %{versions} 2>&1 | FileCheck %s --implicit-check-not='remark: made' && ./tuned
// RUN: %{versions} -g -fPIC -static -ffp-contract=off && qemu-x86_64 -cpu qemu64 ./tuned
// RUN: llvm-nm tuned | grep " T scale$" | cut -c1-16 | sed s/^/0x/ | llvm-symbolizer --obj=tuned | \
// RUN:   grep "processor-versions.c:[1-9]"
// RUN: llvm-objdump -d tuned --disassemble-symbols=scale.x86_64_v3 > scale.s
// RUN: grep ymm scale.s && not grep fmadd scale.s
// RUN: %{versions} -flto -fuse-ld=lld && nm tuned | grep x86_64_v3 && ./tuned
// RUN: %{versions} -flto=thin -fuse-ld=lld && nm tuned | grep x86_64_v3 && ./tuned
// RUN: for Flag in -march=haswell -mno-avx -ffreestanding -Os; do \
// RUN:   %{versions} $Flag 2>&1 | not grep 'made a version' || exit 1; done
// RUN: %{versions} -ffast-math 2>&1 | not grep 'version of scale'

#define APART __attribute__((noinline))
enum { Length = 1024 };
float Samples[Length];
unsigned long Boards[Length];

// CHECK-DAG: remark: made a version of scale for x86_64_v3
APART void scale(float Factor) {
  for (int I = 0; I < Length; ++I)
    Samples[I] = Samples[I] * Factor + 1;
}

// CHECK-DAG: remark: made a version of pieces for x86_64_v3
APART int pieces(void) {
  int Sum = 0;
  for (int I = 0; I < Length; ++I)
    Sum += __builtin_popcountl(Boards[I]);
  return Sum;
}

APART unsigned long noGain(void) {
  unsigned long Hash = 0;
  for (int I = 0; I < Length; ++I)
    Hash = Hash * 31 + Boards[I];
  return Hash;
}

int main(void) {
  for (int Run = 0; Run < 1000; ++Run) {
    Boards[Run] = 5;
    scale(0.5F);
    if (pieces() != 2 * Run + 2 || !noGain())
      return 1;
  }
  return Samples[7] != 2;
}
