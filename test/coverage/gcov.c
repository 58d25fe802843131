// --coverage writes .gcda files on every target, and no run is lost or counted twice.
// RUN: %{scratch} && cp %s main.c
// RUN: echo 'int shared(int N) { return N + 1; }' > library.c && sed s/shared/loaded/ library.c > module.c
// RUN: build() { rm -f *.gcda; xpgo-clang "$@" --coverage -fPIC -c main.c library.c module.c && \
// RUN:   xpgo-clang "$@" --coverage -shared library.o -o libshared.so && \
// RUN:   xpgo-clang "$@" -fprofile-arcs -shared module.o -o module.so && \
// RUN:   xpgo-clang "$@" --coverage main.o -L. -lshared -Wl,-rpath,"$PWD" -o program; }
// DEFINE: %{check} = llvm-cov gcov -t main.c library.c module.c | sed 's,//.*,,' | FileCheck %s

// RUN: build -O0 && ./program && %{check}
// RUN: build -O2 -Wl,--gc-sections && ./program && %{check}
// RUN: build %{s390x} && %{run-s390x} ./program && %{check}
// RUN: build %{ppc64} && %{run-ppc64} ./program && %{check}
// RUN: build %{i386} && %{run-i386} ./program && %{check}
// RUN: build %{mips64} && %{run-mips64} ./program && %{check}
// RUN: gcovr --gcov-executable 'llvm-cov gcov' --csv | grep '^library.c,1,1,'

// RUN: build && for Run in $(seq 20); do ./program & done; wait
// RUN: llvm-cov gcov -t module.c | grep '^ *40: *1:int loaded'

// RUN: rm *.gcda && GCOV_PREFIX="$PWD/new place" ./program && test -e "new place/$PWD/main.gcda"
// RUN: GCOV_PREFIX=flat GCOV_PREFIX_STRIP=99 ./program && mv flat/*.gcda . && %{check}
// RUN: GCOV_PREFIX=/dev/null ./program 2>&1 | FileCheck --check-prefix=UNWRITABLE %s
// UNWRITABLE: xpgo: warning: cannot write '/dev/null/{{.*}}.gcda': {{.*}}; set GCOV_PREFIX
// UNWRITABLE-NOT: warning

// The file is byte for byte stock's. One of another build, or a damaged one, is replaced.
// RUN: echo 'int main(int N, char **V) { return N > 5 ? 1 : 0; }' > small.c
// RUN: clang --coverage small.c -o small && ./small && ./small && mv small*.gcda stock
// RUN: xpgo-clang --coverage small.c -o small && ./small && ./small && cmp small*.gcda stock
// RUN: cp main.gcda small*.gcda && ./small && ./small && cmp small*.gcda stock
// RUN: echo rubbish | tee small*.gcda && ./small && ./small && cmp small*.gcda stock

// With xpgo's own counters too, and statically.
// RUN: xpgo-clang %{s390x} -static --coverage -fprofile-instr-generate small.c -o small
// RUN: rm small*.gcda && %{run-s390x} ./small && ls small*.gcda default.profraw

// RUN: for Target in s390x ve; do xpgo-clang --target=$Target-linux-gnu --coverage -S -emit-llvm small.c \
// RUN:   -fplugin-arg-xpgo-check-abi -o - | FileCheck --check-prefix=ABI %s || exit 1; done
// ABI: call void @llvm_gcda_start_file(ptr %{{[0-9]+}}, i32 zeroext %{{[0-9]+}}, i32 zeroext

#include <dlfcn.h>
#include <sys/wait.h>
#include <unistd.h>

void __gcov_dump(void);
void __gcov_reset(void);
int shared(int N);

// CHECK: {{^ *}}4: [[@LINE+1]]:int own
int own(int N) { return shared(N); }

static void useModule(void) {
  void *Module = dlopen("./module.so", RTLD_NOW);
  ((int (*)(int))dlsym(Module, "loaded"))(0);
  dlclose(Module);
}

int main(void) {
  own(0);
  __gcov_reset();
  own(1);
  __gcov_dump();
  __gcov_dump();
  own(2);
  if (fork() == 0) {
    own(3);
    execl("/no/such/program", "none", (char *)0);
    own(4);
    execl("/bin/true", "true", (char *)0);
  }
  wait(0);
  useModule();
  useModule();
}

// CHECK: {{^ *}}4: 1:int shared
// CHECK: {{^ *}}2: 1:int loaded
