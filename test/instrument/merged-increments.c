// Increments of one counter become one add, unless something between them could be seen.
// RUN: %{clang-plugin} -O2 -fprofile-generate -S -emit-llvm %s -o - | FileCheck %s

// CHECK-LABEL: define {{.*}} @scramble
// CHECK:       add i64 %{{[0-9]+}}, 4{{$}}
unsigned scramble(unsigned Value) {
  for (int Round = 0; Round < 4; ++Round)
    Value = Value * 77 ^ Value >> 5;
  return Value;
}

// CHECK-LABEL: define {{.*}} @announce
// CHECK-NOT:   add i64 %{{[0-9]+}}, 4{{$}}
// CHECK:       ret void
void announce(volatile int *Port) {
  for (int Round = 0; Round < 4; ++Round)
    *Port = Round;
}
