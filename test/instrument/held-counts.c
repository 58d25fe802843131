// A loop with no calls keeps its count in a register, and stores it on every trip.

// RUN: %{scratch}
// RUN: xpgo-clang -O2 -fprofile-generate -S -emit-llvm %s -o - | FileCheck %s --check-prefix=CODE
// RUN: xpgo-clang -O2 -fprofile-generate=raw %s && ulimit -c 0 && not --crash ./a.out
// RUN: llvm-profdata show --function=length --counts raw/* | FileCheck %s
// CHECK: Block counts: [{{.*}}10000{{[34]}}
#include <string.h>
#include <sys/mman.h>

// CODE-LABEL: define {{.*}} @length
// CODE:       load volatile i64
// CODE:       phi i64 [
// CODE-NOT:   load volatile
// CODE:       store volatile i64
// CODE:       ret
__attribute__((noinline)) const char *length(const char *Text) {
  while (*Text++ > 0)
    ;
  return Text;
}

// The callee might reset the counts, and so might a handler that is waited for.
// CODE-LABEL: define {{.*}} @calling
// CODE:       call {{.*}} @length
// CODE:       load volatile i64
// CODE:       llvm.loop
const char *calling(const char *Text, const char *End) {
  while ((Text = length(Text)) < End)
    ;
  return Text;
}

// CODE-LABEL: define {{.*}} @waiting
// CODE:       load volatile i32
// CODE:       load volatile i64
// CODE:       llvm.loop
void waiting(volatile int *Flag) {
  while (*Flag)
    ;
}

int main(void) {
  enum { Half = 1 << 20 };
  char *Bytes = mmap(0, 2 * Half, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  mprotect(Bytes + Half, Half, PROT_NONE);
  memset(Bytes + 3, 1, Half - 3);
  const char *volatile End = length("abc");
  End = length(Bytes + Half - 100000);
}
