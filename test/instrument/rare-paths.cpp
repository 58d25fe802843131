// What seldom happens costs the usual path nothing.

// RUN: xpgo-clang++ --target=x86_64-linux-gnu -O2 -fprofile-generate -S %s -o - | FileCheck %s

// A new call target goes to the runtime, but no argument needs a saved register for that.
// CHECK-LABEL: {{^}}forward:
// CHECK-NOT:   pushq %r{{bx|bp|1[2-5]}}
// CHECK:       .cfi_endproc
extern "C" int forward(int (*Target)(int, int), int First, int Second) {
  return Target(Second, First);
}

// Like free, delete is taken to return, and has no leak counters.
// CHECK-LABEL: {{^}}discard:
// CHECK-NOT:   __xpgo_values
// CHECK:       .cfi_endproc
extern "C" void discard(int *One, int *Many) {
  delete One;
  delete[] Many;
}

// CHECK-LABEL: {{^}}hand:
// CHECK:       __xpgo_values
void unknown(int *) noexcept;
extern "C" void hand(int *One, int *Many) {
  if (One)
    unknown(One);
  delete[] Many;
}
