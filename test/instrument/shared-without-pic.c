// People link default -fPIE objects into shared libraries. Each library keeps its own counts.

// RUN: %{scratch}
// RUN: xpgo-clang -fprofile-generate=raw -DLIBRARY -shared %s -o libwork.so
// RUN: xpgo-clang -fprofile-generate=raw %s ./libwork.so && ./a.out
// RUN: llvm-profdata merge raw -o all && llvm-profdata show --function=work --counts all | FileCheck %s
// CHECK: Block counts: [7]

void work(void);
#ifdef LIBRARY
void work(void) {}
#else
int main(void) {
  for (int Call = 0; Call < 7; ++Call)
    work();
}
#endif
