// Seven targets are heavy in the first run. Two others come only in the 200 short runs after it, and
// share the slot that is left until they have outweighed one of those.
// RUN: %{scratch}
// RUN: clang-22 -shared -fPIC %S/Inputs/file_system.c -o file_system.so
// DEFINE: %{found} = %{stored} profiles dispatch:=47000 dispatch:t=14125..20000 dispatch:u=14125..20000
// DEFINE: %{run} =
// DEFINE: %{train} = rm -rf profiles && %{run} ./a.out && %{found}

// RUN: %{instrument} %s %{atomic} && %{train}
// RUN: %{instrument} %s && %{train}
// RUN: xpgo merge profiles -o merged 2>&1 | count 0
// REDEFINE: %{run} = env LD_PRELOAD=./file_system.so FAULT=no-mappings
// RUN: %{train}
// REDEFINE: %{run} = %{run-mips}
// RUN: %{instrument} %{mips} %s && %{train}
// RUN: xpgo merge profiles -o merged 2>&1 | count 0
#include "work.h"
#include <sys/wait.h>
#include <unistd.h>

// clang-format off
LEAF(a) LEAF(b) LEAF(c) LEAF(d) LEAF(e) LEAF(f) LEAF(g) LEAF(t) LEAF(u)
void (*Early[])(void) = {a, b, c, d, e, f, g};
// clang-format on

/// Each child is a run. They take turns with one shard.
int main(void) {
  for (int Run = 0; Run <= 200; ++Run) {
    if (fork() != 0) {
      wait(0);
      continue;
    }
    REPEAT(Run ? 200 : 7000) { dispatch(!Run ? Early[Round % 7] : Round < 100 ? t : u); }
    return 0;
  }
}
