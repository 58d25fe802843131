// Under -fprofile-continuous the program is told that the mode is on, as with stock Clang, and
// its counts outlast _exit.

// RUN: %{scratch}
// RUN: for mode in -fprofile-generate -fprofile-instr-generate{,=named.profraw}; do \
// RUN:   clang $mode -fprofile-continuous -I%{inputs} %s && ./a.out on && rm *.profraw && \
// RUN:   xpgo-clang $mode -fprofile-continuous -I%{inputs} %s && ./a.out on && \
// RUN:   %{stored} *.profraw rare=250 common=750 && rm *.profraw || exit; done
// RUN: xpgo-clang -fprofile-generate -I%{inputs} %s && ./a.out

#include "work.h"
#include <unistd.h>

int __llvm_profile_is_continuous_mode_enabled(void);

int main(int Argc, char **Argv) {
  work(1000);
  _exit(__llvm_profile_is_continuous_mode_enabled() != (Argc > 1));
}
