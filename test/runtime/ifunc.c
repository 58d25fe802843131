// An ifunc resolver, and what it calls, run before a static program has a thread pointer, and while
// a dynamic one is being relocated.
// RUN: %{scratch}
// DEFINE: %{counted} = %{stored} profiles detect=1 detect:=1 probe=1 chosen=100 && rm -r profiles
// DEFINE: %{flags} =
// DEFINE: %{run} =
// DEFINE: %{apart} = %{instrument} %{flags} $code -DDETECT -c %s -o detect.o && \
// DEFINE:   %{instrument} %{flags} $code $link %s detect.o && %{run} ./a.out && %{counted}

// RUN: for code in -fPIE -fPIC -flto; do for link in -pie -static -static-pie; do \
// RUN:   link="$link -fuse-ld=lld" && %{apart} || exit 1; done; done
// RUN: code=-fno-pic; for link in -static '-static -fuse-ld=gold'; do %{apart} || exit 1; done

// xpgo did not compile the resolver.
// RUN: %{instrument} -DDETECT -c %s -o detect.o && clang -I%{inputs} -c %s -o plain.o
// RUN: for link in -static -static-pie; do %{instrument} $link plain.o detect.o && ./a.out && \
// RUN:   %{stored} profiles detect=1 && rm -r profiles || exit 1; done

// The driver did not link it.
// DEFINE: %{by-hand} = %{instrument} %{flags} -c %s -o main.o && \
// DEFINE:   clang %{flags} -static main.o detect.o -u __llvm_profile_runtime \
// DEFINE:     "$(xpgo runtime %{flags})" && %{run} ./a.out && %{counted}
// RUN: %{by-hand}

// It is in a library, and so is what it calls.
// RUN: %{instrument} -fPIC -shared -DDETECT %s -o libdetect.so
// RUN: %{instrument} -fPIC -shared -Wl,-z,now %s ./libdetect.so -o libmain.so
// RUN: clang ./libmain.so ./libdetect.so
// RUN: ./a.out && %{stored} profiles detect=1 detect:=1 chosen=100
// RUN: rm -r profiles

// Every other target that has ifuncs, which MIPS does not.
// DEFINE: %{cross} = for code in -fPIC -fPIE; do for link in -pie -static; do \
// DEFINE:   %{apart} || exit 1; done; done && %{by-hand}
// REDEFINE: %{flags} = %{s390x}
// REDEFINE: %{run} = %{run-s390x}
// RUN: %{cross}
// REDEFINE: %{flags} = %{ppc64}
// REDEFINE: %{run} = %{run-ppc64}
// RUN: %{cross}
// REDEFINE: %{flags} = %{ppc64le}
// REDEFINE: %{run} = %{run-ppc64le}
// RUN: %{cross}
// REDEFINE: %{flags} = %{sparc64}
// REDEFINE: %{run} = %{run-sparc64}
// RUN: %{cross}
// REDEFINE: %{flags} = %{riscv64}
// REDEFINE: %{run} = %{run-riscv64}
// RUN: %{cross}
// REDEFINE: %{flags} = %{aarch64}
// REDEFINE: %{run} = %{run-aarch64}
// RUN: %{cross}
// REDEFINE: %{flags} = %{arm}
// REDEFINE: %{run} = %{run-arm}
// RUN: %{cross}
// REDEFINE: %{flags} = %{ppc}
// REDEFINE: %{run} = %{run-ppc}
// RUN: %{cross}
// Here GNU ld cannot link a PIE with this ifunc, instrumented or not.
// REDEFINE: %{flags} = %{i386} -fuse-ld=lld -Qunused-arguments
// REDEFINE: %{run} = %{run-i386}
// RUN: %{cross}
#include "case.h"

#ifdef DETECT
// The runtime's own storage is then far from the thread pointer, on whichever side that is.
__thread char Before[1 << 20] = {1}, After[1 << 20];

LEAF(probe)
static void (*volatile Probe)(void) = probe;
KEEP void detect(void) { Probe(); }
#else
void detect(void);
LEAF(chosen)

static void *resolve(void) {
  detect();
  return chosen;
}

void dispatched(void) __attribute__((ifunc("resolve"), visibility("hidden")));

#ifdef __x86_64__
__attribute__((target_clones("avx2", "default")))
#endif
int twice(int Number) {
  return 2 * Number;
}

int main(void) {
  REPEAT(100) { dispatched(); }
  return twice(0);
}
#endif
