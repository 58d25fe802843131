// With no 64-bit atomics a counter needs no libatomic, and still carries.

// RUN: %{scratch}
// RUN: for target in powerpc-linux-gnu riscv32-linux-gnu mips-linux-gnu; do \
// RUN:   %{clang-plugin} --target=$target -fprofile-generate -fprofile-update=atomic -c %s -o one.o && \
// RUN:   llvm-nm one.o | FileCheck %s --check-prefix=SYMBOLS --implicit-check-not='{{__atomic|__sync}}' \
// RUN:   || exit; done
// SYMBOLS: __xpgo_shared_distances

// The first step is 2^32 - 2, so the third carries.
// RUN: clang %{mips} -S -emit-llvm %s -o plain.ll
// RUN: for mode in atomic relaxed thread; do \
// RUN:   %{opt} -passes=xpgo-instrument -S plain.ll \
// RUN:   | sed -E '/define.*@jump/,/^}/s/increment\((.*)\)/increment.step(\1, i64 4294967294)/' \
// RUN:   | sed -E '/define.*@jump/,/^}/!s/@__profn_step,/@__profn_jump,/' \
// RUN:   | %{opt} -passes="xpgo-lower<counters=$mode;output=$mode.profraw>" \
// RUN:   | llc -relocation-model=pic -filetype=obj -o $mode.o && \
// RUN:   clang %{mips} $mode.o $(xpgo runtime %{mips}) && %{run-mips} ./a.out && \
// RUN:   llvm-profdata show --function=jump --counts $mode.profraw | FileCheck %s || exit; done
// CHECK: Block counts: [4294967299]

void jump(void) {}
void step(void) {}
int main(void) {
  jump();
  step();
  step();
  step();
  step();
  step();
}
