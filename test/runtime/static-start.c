// In a static program, libc calls the program's own memcpy before there is a thread pointer.
// RUN: rm -rf %t && %{check} --flags=-static '--flags=-static -fPIC' \
// RUN:   --targets host s390x ppc64 mips64 ppc64le sparc64 riscv64 aarch64 arm mips i386 ppc
// FLAGS: -fno-builtin -Wl,--allow-multiple-definition
// STORED: copied=1..1000 finished=1
#include "case.h"
#include <stddef.h>

LEAF(copied)
LEAF(finished)

void *memcpy(void *To, const void *From, size_t Size) {
  copied();
  while (Size--)
    ((volatile char *)To)[Size] = ((const char *)From)[Size];
  return To;
}

static __thread volatile int Initial = 7;

int main(void) {
  finished();
  return Initial - 7;
}
