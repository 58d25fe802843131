// Looking for the shard gives a leaf no stack frame, and a thread's first count, which calls the
// runtime, disturbs none of the function's arguments.

// RUN: %{scratch}
// RUN: xpgo-clang -O2 -fprofile-generate -S %s -o - | FileCheck %s
// CHECK-LABEL: {{^}}leaf:
// CHECK-NOT:   push
// CHECK:       ret

// RUN: for flags in "" -fPIC -march=native -masm=intel -fno-integrated-as -mcmodel=large; do \
// RUN:   xpgo-clang -O2 $flags -fprofile-generate=raw -pthread %s && ./a.out || exit; done
#include <pthread.h>

int leaf(int Value) { return Value + 1; }

__attribute__((noinline)) long double mix(long A, long B, long C, long D, long E, long F, double G,
                                          double H, long double I) {
  return A + 2 * B + 3 * C + 4 * D + 5 * E + 6 * F + G * H + I;
}

__attribute__((no_profile_instrument_function)) static void *run(void *Unused) {
  return mix(1, 10, 100, 1000, 10000, 100000, 2.5, 4, 0.5L) == 654331.5L ? 0 : "wrong";
}

int main(void) {
  pthread_t Thread;
  void *Problem;
  pthread_create(&Thread, 0, run, 0);
  pthread_join(Thread, &Problem);
  return Problem != 0;
}
