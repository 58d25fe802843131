// New code is not cold, and neither is anything that it calls.

// RUN: %{scratch} && cp %s old.c
// RUN: xpgo-clang -O2 -fprofile-generate=raw old.c && ./a.out
// RUN: xpgo-clang -O2 -fprofile-use=raw -DEDITED -Werror -ffunction-sections -c old.c
// RUN: llvm-readelf -S old.o | FileCheck %s --implicit-check-not=.text.unlikely --check-prefix=EDITED
// EDITED:      .text.unlikely.forgotten
// EDITED-NEXT: .rela.text.unlikely.forgotten

// Another file's static function of the same name says nothing about this one.
// RUN: echo 'static __attribute__((noinline)) int leaf(int N) { return N * N; } int f(int N) { return leaf(N); }' > new.c
// RUN: xpgo-clang -O2 -fprofile-use=raw -S -emit-llvm new.c -o - | FileCheck %s --check-prefix=OTHER --implicit-check-not=entry_count
// OTHER: define {{.*}} @leaf

// Nor does a file of the same name in another folder, as under a recursive make.
// RUN: mkdir sub && cp new.c sub/old.c && cd sub && xpgo-clang -O2 -fprofile-use=../raw -Werror -c old.c

#define KEEP __attribute__((noinline))
volatile int Sink;
KEEP static void leaf(int N) { Sink += N; }
KEEP static void busy(int N) { Sink -= N; }
KEEP void middle(int N) { leaf(N); }
KEEP void other(int N) { Sink ^= N; }
KEEP void forgotten(void) { Sink = 0; }
#ifdef EDITED
KEEP void added(int N) { other(N); }
#endif

int main(void) {
  for (int N = 0; N < 100000; ++N) {
    if (N & 1)
      busy(N);
    if (N % 3)
      --Sink;
#ifdef EDITED
    if (N % 5)
      middle(N);
    added(N);
#endif
  }
}
