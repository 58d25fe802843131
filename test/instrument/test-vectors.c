// An MC/DC test vector is built in a register, and its bit is set without a shift when it is known.
// RUN: %{clang-plugin} -O2 -fprofile-instr-generate -fcoverage-mapping -fcoverage-mcdc -S -emit-llvm \
// RUN:   %s -o - | FileCheck %s --implicit-check-not=alloca --implicit-check-not=shl
// CHECK-LABEL: define {{.*}} @known
// CHECK:       atomicrmw or ptr %{{[0-9]+}}, i8 4

static int both(int Left, int Right) { return Left && Right; }

int known(void) { return both(1, 1); }
