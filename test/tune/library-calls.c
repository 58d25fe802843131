// Hot calls to the standard library skip the stub. Any other function is still bound lazily, so it
// may come from a library that is loaded later.
//
// RUN: %{scratch} && echo 'int late(int) asm("_ZNKSt4hashI3KeyEclEi"); int late(int X) { return X; }' > late.c
// RUN: echo 'int fls(int X) { return 0; }' >> late.c
// RUN: clang -shared -fPIC late.c -o late.so
// RUN: xpgo-clang -O2 -fprofile-generate=raw -fPIC -shared %s -o train.so -Wl,-z,lazy
// RUN: clang -DHOST %s -o host && ./host ./train.so
// RUN: %{tuned} -fPIC -shared %s -o tuned.so -Wl,-z,lazy && ./host ./tuned.so
//
// RUN: %{tuned} -fPIC -fno-math-errno %s -S -o - | FileCheck %s
// CHECK-DAG: strlen@GOTPCREL
// CHECK-DAG: memcpy@GOTPCREL
// CHECK-DAG: callq _ZNKSt4hashI3KeyEclEi@PLT
// CHECK-DAG: callq fls@PLT
// CHECK-DAG: callq puts@PLT
// CHECK-DAG: fmod@PLT
//
// RUN: %{tuned} -fPIC -ffreestanding %s -S -o - | not grep 'call.*GOTPCREL'
// RUN: %{tuned} -fPIC -mretpoline %s -S -o - | not grep 'memcpy@GOTPCREL'
// RUN: %{tuned} -fno-pic %s -S -o - | not grep 'call.*GOTPCREL'

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

#ifdef HOST
int main(int Count, char **Arguments) {
  int (*Work)(const char *, size_t) = dlsym(dlopen(Arguments[1], RTLD_LAZY), "work");
  dlopen("./late.so", RTLD_LAZY | RTLD_GLOBAL);
  static const char Text[300] = "four";
  return Work(Text, sizeof Text) != 4000;
}
#else
// A program's own specialisation of std::hash.
int late(int) asm("_ZNKSt4hashI3KeyEclEi");
// LLVM knows this name from the BSDs' libc.
int fls(int);
char Buffer[300];

double unused(double X, double Y) { return __builtin_fmod(X, Y); }

int work(const char *Text, size_t Size) {
  int Sum = 0;
  for (int Run = 0; Run < 1000; ++Run) {
    memcpy(Buffer, Text, Size);
    Sum += late(strlen(Buffer)) + fls(Run);
  }
  puts(Buffer);
  return Sum;
}
#endif
