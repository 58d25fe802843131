// xpgo-check-abi is clean on xpgo's output for every target.
// DEFINE: %{check} = %{clang-plugin} -fplugin-arg-xpgo-check-abi -Werror=backend-plugin -O1 -S -emit-llvm %s -o %t.ll
// RUN: for target in s390x powerpc64 powerpc64le sparc64 ve mips64 mips riscv64 loongarch64 \
// RUN:     x86_64 i686 aarch64 arm powerpc riscv32; do \
// RUN:   %{check} --target=$target-linux-gnu -fprofile-generate && \
// RUN:   grep -q 'call void @__llvm_profile_instrument_target' %t.ll || exit 1; done
// RUN: %{check} %{s390x} --coverage
// RUN: %{check} %{mips64} -fprofile-instr-generate -fcoverage-mapping -mllvm -enable-value-profiling
// RUN: %{check} %{mips64} -fcs-profile-generate

// Stock's lowering leaves the attribute out on ve, where only Clang knows the rule.
// RUN: %{check} --target=ve-linux-gnu
// RUN: opt -passes=pgo-instr-gen,instrprof %t.ll -o %t.bc
// RUN: not %{opt} -passes=xpgo-check-abi -disable-output %t.bc 2>&1 | FileCheck --check-prefix=VE %s
// VE: in 'call', argument 3 of '__llvm_profile_instrument_target' lacks zeroext

// RUN: %{check} %{s390x} -fsanitize-coverage=trace-pc-guard,trace-cmp
// RUN: not %{check} %{mips64} -fsanitize-coverage=trace-pc-guard,trace-cmp 2>&1 | \
// RUN:   FileCheck --check-prefix=MIPS %s
// MIPS: error: xpgo: instrumentation breaks the ABI of 'mips64-
// MIPS: in 'call', argument 1 of '__sanitizer_cov_trace_cmp4' is zeroext, but must be signext

// Without the option or a profile flag, the plugin leaves no trace.
// RUN: clang %{mips64} -fsanitize-coverage=trace-pc-guard,trace-cmp -S -emit-llvm %s -o %t.ll
// RUN: %{clang-plugin} %{mips64} -fsanitize-coverage=trace-pc-guard,trace-cmp -S -emit-llvm %s -o - | cmp - %t.ll
// RUN: not %{opt} -passes=xpgo-check-abi -disable-output %t.ll 2>&1 | FileCheck --check-prefix=BARE %s
// BARE: warning: {{.*}}does not record its target's ABI

int call(int (*Callee)(void), unsigned A, unsigned B) { return A < B ? Callee() : 0; }
