// With no operating system, counting needs no thread-local storage and no library.

// RUN: %{scratch}
// RUN: for target in arm-none-eabi thumbv6m-none-eabi thumbv7m-none-eabi aarch64-none-elf \
// RUN:     riscv64-unknown-elf "riscv32-unknown-elf -march=rv32i"; do \
// RUN:   for flags in "-O0 -fprofile-generate" "-O2 -fprofile-generate -fprofile-update=atomic" \
// RUN:       "-O2 -fprofile-instr-generate -fcoverage-mapping -fcoverage-mcdc"; do \
// RUN:     %{clang-plugin} --target=$target $flags -c %s -o one.o && llvm-nm -u one.o > symbols && \
// RUN:     not grep -vE '__llvm_profile_|__xpgo_|__aeabi_unwind' symbols && not grep thread symbols \
// RUN:     || exit; done; done

// RUN: %{clang-plugin} --target=riscv64-unknown-elf -O2 -fprofile-generate -S -emit-llvm %s -o - \
// RUN:   | FileCheck %s --implicit-check-not=monotonic
// CHECK: load {{.*}} @__xpgo_shared_distances
// CHECK: store volatile i64

int both(int Left, int Right, int (*Next)(void)) { return Left && Right ? Next() : 0; }
