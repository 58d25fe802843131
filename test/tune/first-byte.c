// A hot string comparison tests the first bytes inline, unless the strings are usually equal or
// the function asks for the call.
//
// RUN: %{train}
// RUN: %{tuned} %s -o tuned -Rpass=xpgo 2>&1 | FileCheck %s --implicit-check-not='remark: inlined' \
// RUN:   --implicit-check-not='remark: specialised'
// RUN: ./tuned

#include <assert.h>
#include <string.h>

#define APART __attribute__((noinline))

// CHECK: first-byte.c:[[@LINE+1]]:{{.*}} inlined the first byte
APART int order(const char *A, const char *B, size_t N) { return strncmp(A, B, N); }

APART int usuallyEqual(const char *A, const char *B) {
  if (strcmp(A, B))
    assert(!"equal");
  return 1;
}

APART __attribute__((no_builtin("strcmp", "memcmp"))) int called(const char *A, const char *B,
                                                                 size_t N) {
  return strcmp(A, B) + memcmp(A, B, N);
}

int main(void) {
  const char *volatile High = "\377a", *volatile Low = "\1a", *volatile Nowhere = (char *)8;
  volatile size_t Two = 2;
  for (int Run = 0; Run < 100000; ++Run) {
    assert(order(High, Low, Two) > 0 && order(Low, High, Two) < 0 && !order(Low, Low, Two));
    assert(usuallyEqual(High, High) && called(High, Low, Two) > 0);
  }
  assert(!order(Nowhere, High, Two - 2));
}
