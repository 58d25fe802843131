// An unoptimised function keeps only its adds, and counts the same as an optimised one.

// RUN: %{scratch}
// RUN: xpgo-clang -fprofile-generate -S -emit-llvm %s -o - | FileCheck %s --check-prefix=CODE
// CODE-LABEL: define {{.*}} @work
// CODE:       store i32 %1
// CODE-NEXT:  call ptr @__xpgo_locate
// CODE-NOT:   {{br i1|threadlocal}}
// CODE:       call void @__xpgo_count_size
// CODE-NOT:   {{br i1|threadlocal}}
// CODE:       call void @__xpgo_count_call
// CODE-NOT:   {{br i1|threadlocal}}
// CODE:       ret void

// DEFINE: %{check} = llvm-profdata merge raw -o all && rm -r raw && \
// DEFINE:   llvm-profdata show --function=work --counts --ic-targets --memop-sizes all | FileCheck %s
// RUN: for flags in -O0 "-O0 -fPIC" "-O0 -fprofile-update=atomic" -O2; do \
// RUN:   xpgo-clang $flags -fprofile-generate=raw -pthread %s && ./a.out && %{check} || exit; done
// RUN: xpgo-clang %{i386} -fprofile-generate=raw -pthread %s && %{run-i386} ./a.out && %{check}
// RUN: xpgo-clang %{s390x} -fprofile-generate=raw -fplugin-arg-xpgo-check-abi -pthread %s && \
// RUN:   %{run-s390x} ./a.out && %{check}
// CHECK: Block counts: [200]
// CHECK: target, {{ *}}200 ]
// CHECK: [ {{ *}}0, {{ *}}5, {{ *}}200 ]
#include <pthread.h>
#include <string.h>

void target(void) {}

__attribute__((noinline, optnone)) void work(void (*Callee)(void), unsigned Size) {
  char Bytes[16];
  memset(Bytes, 0, Size);
  Callee();
}

static void *run(void *Unused) {
  for (int Round = 0; Round < 100; ++Round)
    work(target, 5);
  return 0;
}

int main(void) {
  pthread_t Thread;
  pthread_create(&Thread, 0, run, 0);
  run(0);
  return pthread_join(Thread, 0);
}
