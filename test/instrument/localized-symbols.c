// A static library may be shipped as one object whose hidden symbols have been made local.

// RUN: %{scratch}
// RUN: xpgo-clang -O2 -fPIC -fprofile-generate=raw -DLIBRARY -c %s -o library.o
// RUN: ld -r library.o -o all.o && objcopy --localize-hidden all.o
// RUN: xpgo-clang -O2 -fPIC -fprofile-generate=raw -c %s -o main.o
// RUN: xpgo-clang -fprofile-generate main.o all.o && ./a.out
// RUN: llvm-profdata show --function=work --counts raw/* | FileCheck %s
// CHECK: Block counts: [1]

void work(void);
#ifdef LIBRARY
void work(void) {}
#else
int main(void) { work(); }
#endif
