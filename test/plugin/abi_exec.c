// A value with its top bit set reaches a C function intact only if the call has the target's
// extension attribute. The probe makes its call as xpgo makes those to its runtime.

// REQUIRES: clang-20-or-later
// DEFINE: %{target} =
// DEFINE: %{run} =
// DEFINE: %{wrong} =
// DEFINE: %{link} = xpgo-clang %{target} -fprofile-generate -Wno-override-module callee.o
// DEFINE: %{check} = clang %{target} -O2 -DCALLEE -c %s -o callee.o && \
// DEFINE:   %{clang-plugin} %{target} -O2 -fprofile-generate -S -emit-llvm %s -o - \
// DEFINE:   | opt -load-pass-plugin=%{build}/lib/xpgo-abi-probe.so -passes=abi-probe -S -o right.ll && \
// DEFINE:   sed -E '/@widen/s/(zero|sign)ext//' right.ll > missing.ll && \
// DEFINE:   sed -E '/@widen/s/(zero|sign)ext/%{wrong}/' right.ll > swapped.ll && \
// DEFINE:   for kind in right missing swapped; do \
// DEFINE:     llc -relocation-model=pic -filetype=obj $kind.ll && %{link} $kind.o -o $kind || exit; \
// DEFINE:   done && %{run} ./right && not %{run} ./swapped
// RUN: %{scratch}

// REDEFINE: %{target} = %{s390x}
// REDEFINE: %{run} = %{run-s390x}
// REDEFINE: %{wrong} = signext
// RUN: %{check} && not %{run} ./missing
// RUN: llc -argext-abi-check right.ll -o /dev/null
// RUN: not --crash llc -argext-abi-check missing.ll -o /dev/null

// REDEFINE: %{target} = %{ppc64}
// REDEFINE: %{run} = %{run-ppc64}
// RUN: %{check}

// REDEFINE: %{target} = %{mips64}
// REDEFINE: %{run} = %{run-mips64}
// REDEFINE: %{wrong} = zeroext
// RUN: %{check}

#include <stdint.h>

#ifdef CALLEE
// The result depends on the whole register, which the callee may take as already extended.
uint64_t widen(unsigned Value) {
#ifdef __mips__
  return (int64_t)(int)Value ^ 0xffffffff00000000;
#else
  return Value;
#endif
}
#else
uint64_t call_widen(uint64_t);
volatile uint64_t Dirty = 0x1234567880000001;
int main(void) { return call_widen(Dirty) != 0x80000001; }
#endif
