// A mapped file that is truncated is a SIGBUS. These would do it.
// RUN: %{scratch}
// RUN: %{instrument} %s -o program
// DEFINE: %{program} = env LLVM_PROFILE_FILE=shared.profraw ./program

// A program and a library of stock Clang's have the same name for their profiles. Both are kept.
// RUN: clang -O1 -fprofile-generate -I%{inputs} -DSTOCK %s -o stock
// RUN: clang -O1 -fprofile-generate -I%{inputs} -DSTOCK %s -fPIC -shared -o stock.so
// RUN: %{program} run ./stock && %{stored} shared.profraw dispatch=200 inStock=1
// RUN: %{program} load ./stock.so && %{stored} shared.profraw dispatch=200 inStock=1

// So does a name that the program chooses as it runs.
// RUN: ./program rename 'LLVM_PROFILE_FILE=other.profraw ./stock'
// RUN: %{stored} other.profraw dispatch=200 inStock=1 && rm other.profraw

// The environment is left alone when no other build can have the name.
// RUN: ./program run env | not grep __LLVM_PROFILE

// The profile is taken away once the program has dumped it, or turned to another.
// RUN: %{program} dump 'cp shared.profraw dumped && : > shared.profraw'
// RUN: %{stored} dumped dispatch=100
// RUN: %{program} rename ': > shared.profraw' && %{stored} other.profraw dispatch=200
// Also if the new one cannot be written yet. What takes the old one's place is left alone.
// RUN: rm other.profraw && mkdir other.profraw
// RUN: %{program} rename 'cp dumped shared.profraw && rmdir other.profraw'
// RUN: %{stored} other.profraw dispatch=200 && cmp dumped shared.profraw
#include "case.h"

#ifdef STOCK
LEAF(inStock)
int main(void) { inStock(); }
#else
#include "Inputs/interface.h"
#include "work.h"
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

int main(int Argc, char **Argv) {
  work(100);
  if (!strcmp(Argv[1], "dump"))
    __llvm_profile_dump();
  if (!strcmp(Argv[1], "rename"))
    __llvm_profile_set_filename("other.profraw");
  if (!strcmp(Argv[1], "load"))
    ((void (*)(void))dlsym(dlopen(Argv[2], RTLD_NOW), "inStock"))();
  else
    assert(system(Argv[2]) == 0);
  work(100);
}
#endif
