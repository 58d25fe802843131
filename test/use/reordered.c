// Swapped arms and reordered cases keep the function's hash, but the counts follow the code.

// RUN: %{scratch}
// RUN: xpgo-clang -fprofile-generate=raw -O1 %s && ./a.out
// RUN: xpgo-clang -fprofile-use=raw -O1 -DREORDERED -Werror -S -emit-llvm %s -o - | FileCheck %s
// CHECK:     define {{.*}} @test(
// CHECK:       icmp sgt
// CHECK:       br i1 {{.*}} !prof [[TEST:![0-9]+]]
// CHECK:     define {{.*}} @choose(
// CHECK:       i32 3, label
// CHECK:       i32 2, label
// CHECK:       i32 1, label
// CHECK:       ], !prof [[CASES:![0-9]+]]
// CHECK-DAG: [[TEST]] = !{!"branch_weights", i32 999, i32 1}
// CHECK-DAG: [[CASES]] = !{!"branch_weights", i32 0, i32 0, i32 1, i32 999}

#define KEEP __attribute__((noinline))
volatile int Sink;
KEEP void usual(void) { Sink = 1; }
KEEP void rare(void) { Sink = 2; }
KEEP void never(void) { Sink = 3; }

// clang-format off
#ifdef REORDERED
KEEP void test(int N) { if (N > 0) usual(); else rare(); }
KEEP void choose(int N) { switch (N) { case 3: never(); break; case 2: rare(); break; case 1: usual(); } }
#else
KEEP void test(int N) { if (N <= 0) rare(); else usual(); }
KEEP void choose(int N) { switch (N) { case 1: usual(); break; case 2: rare(); break; case 3: never(); } }
#endif
// clang-format on

int main(void) {
  for (int N = 0; N < 1000; ++N) {
    test(N);
    choose(N ? 1 : 2);
  }
}
