// A base address is computed where that is cheapest.
// REQUIRES: clang-22-or-later
// RUN: %{clang-plugin} -O2 -fprofile-generate -S -emit-llvm %s -o - | FileCheck %s

void mayExit(int);
volatile int Flag;

// Leak counters on two rare paths cost the usual one nothing.
// CHECK-LABEL: define {{.*}} @rarely
// CHECK-NOT:   @__xpgo_values
// CHECK:       load volatile i32, ptr @Flag
// CHECK:       add i64 {{.*}} @__xpgo_values
// CHECK:       call void @mayExit(i32 noundef 1)
// CHECK:       add i64 {{.*}} @__xpgo_values
// CHECK:       call void @mayExit(i32 noundef 2)
void rarely(void) {
  if (Flag == 1)
    mayExit(1);
  if (Flag == 2)
    mayExit(2);
  if (Flag == 3)
    Flag = 0;
}

// In a loop, they share a base that is computed before it.
// CHECK-LABEL: define {{.*}} @repeatedly
// CHECK:       add i64 {{.*}} @__xpgo_values
// CHECK:       br label %[[LOOP:[0-9]+]]
// CHECK:       {{^}}[[LOOP]]:
// CHECK-NOT:   @__xpgo_values
// CHECK:       ret void
void repeatedly(void) {
  do
    mayExit(3);
  while (Flag);
}
