// Seven targets are heavy in the first run. Two others come only in the 200 short runs after it, and
// share the slot that is left until they have outweighed one of those.
// RUN: %{scratch}
// RUN: clang -shared -fPIC %S/Inputs/file_system.c -o file_system.so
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

// A reset takes the weights back too.
// RUN: %{instrument} -DRESET %s && rm -r profiles && ./a.out
// RUN: %{stored} profiles dispatch:=2016 dispatch:t=748..1000
#include "Inputs/interface.h"
#include "work.h"
#include <sys/wait.h>
#include <unistd.h>

// clang-format off
LEAF(a) LEAF(b) LEAF(c) LEAF(d) LEAF(e) LEAF(f) LEAF(g) LEAF(t) LEAF(u)
LEAF(h) LEAF(i) LEAF(j) LEAF(k) LEAF(l) LEAF(m) LEAF(n) LEAF(o)
void (*Early[])(void) = {a, b, c, d, e, f, g};
// clang-format on

#ifdef RESET
int main(void) {
  void (*All[])(void) = {a, b, c, d, e, f, g, u, h, i, j, k, l, m, n, o};
  REPEAT(16 * 100000 - 90000) { dispatch(All[(Round + 90000) / 100000]); }
  __llvm_profile_reset_counters();
  REPEAT(16) { dispatch(All[Round]); }
  REPEAT(1000) {
    dispatch(t);
    dispatch(All[Round % 16]);
  }
}
#else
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
#endif
