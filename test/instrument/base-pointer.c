// A frame that is both realigned and of variable size leaves i686 few registers for an update.

// RUN: %{scratch}
// RUN: for mode in thread atomic relaxed; do rm -rf raw && \
// RUN:   xpgo-clang %{i386} -O2 -fprofile-generate=raw -fplugin-arg-xpgo-counters=$mode %s && \
// RUN:   %{run-i386} ./a.out && llvm-profdata show --function=fill --counts raw/* | FileCheck %s || exit; done
// CHECK: Block counts: [22, 11, 1]

__attribute__((noinline)) int fill(int Last) {
  _Alignas(64) int Aligned[16] = {0};
  int Varying[Last + 1];
  for (int Index = 0; Index <= Last; ++Index) {
    Varying[Index] = Index & 1 ? Index : Aligned[Index & 15];
    Aligned[Index & 15] += Index;
  }
  __asm__ volatile("" ::"r"(Varying), "r"(Aligned) : "memory");
  return Varying[Last];
}

int main(int Argc, char **Argv) { return fill(Argc + 20) != 21; }
