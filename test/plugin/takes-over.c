// At every level, xpgo's passes run and none of stock's does.

// RUN: %{scratch}
// RUN: xpgo-clang -fprofile-generate=raw %s && ./a.out && llvm-profdata merge raw -o p.profdata
// RUN: for level in 0 1 2 3 s z; do \
// RUN:   %{clang-plugin} -O$level -fprofile-generate -Xclang -fdebug-pass-manager -c %s -o gen.o 2>&1 \
// RUN:     | FileCheck %s --check-prefix=GEN --implicit-check-not='Running pass: {{PGO[IM]|InstrProf}}' && \
// RUN:   llvm-readelf -S gen.o | FileCheck %s --check-prefix=OBJECT --implicit-check-not=__llvm_prf && \
// RUN:   %{clang-plugin} -O$level -fprofile-use=p.profdata -Xclang -fdebug-pass-manager -c %s 2>&1 \
// RUN:     | FileCheck %s --check-prefix=USE --implicit-check-not='Running pass: {{PGO[IM]|InstrProf}}' \
// RUN:   || exit; done
// GEN: Running pass: xpgo::InstrumentPass
// OBJECT: xpgo_counters
// USE: Running pass: xpgo::UsePass

// RUN: %{clang-plugin} -O2 -fprofile-use=p.profdata -Xclang -fdebug-pass-manager -c %s 2>&1 \
// RUN:   | FileCheck %s --check-prefix=OPTIMIZE
// OPTIMIZE: Running pass: xpgo::PromoteCallsPass
// OPTIMIZE: Running pass: xpgo::SpecializeMemOpsPass

// With no profile flag, nothing changes.
// RUN: for level in 0 2; do \
// RUN:   %{clang-plugin} -O$level -g -c %s -o with.o && clang -O$level -g -c %s -o without.o && \
// RUN:   cmp with.o without.o || exit; done

// Loaded both ways, it still counts once.
// RUN: %{clang-plugin} -fpass-plugin=%{build}/lib/xpgo-passes.so -fprofile-generate=both -c %s -o both.o
// RUN: clang both.o $(xpgo runtime) && ./a.out
// RUN: llvm-profdata show --function=main --counts both/* | FileCheck %s --check-prefix=ONCE
// ONCE: Block counts: [1]

int main(void) { return 0; }
