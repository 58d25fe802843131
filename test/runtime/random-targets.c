// Runs call ten targets in random stretches, some too long to evict at once. The total is true, and
// each target's count is short by no more than CallSites.h says.
// RUN: %{scratch}
// DEFINE: %{run} =
// DEFINE: %{play} = for seed in $(seq 10); do rm -rf profiles && %{run} ./a.out $seed > facts && \
// DEFINE:   %{stored} profiles $(cat facts) || exit 1; done
// RUN: %{instrument} %s && %{play}
// RUN: %{instrument} %s %{atomic} && %{play}
// REDEFINE: %{run} = %{run-mips}
// RUN: %{instrument} %s %{mips} && %{play}
#include "Inputs/crowded_site.h"
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#define QUOTE(Name) #Name,
static const char *const Names[] = {EACH_TARGET(QUOTE)};
enum { NumTargets = Later + 1 };
static long Tallies[NumTargets], Total;

SITE(site)

/// The parent keeps the tallies of what the child does.
static void play(int IsChild) {
  for (int Stretch = 0; Stretch < 10; ++Stretch) {
    int First = rand() % NumTargets, Width = 1 + rand() % 3, Length = 1 << rand() % 18;
    REPEAT(Length) {
      int Target = (First + Round % Width) % NumTargets;
      ++Tallies[Target];
      ++Total;
      if (IsChild)
        site(Target);
    }
  }
}

int main(int Argc, char **Argv) {
  srand(atoi(Argv[1]));
  REPEAT(10) {
    int IsChild = fork() == 0;
    play(IsChild);
    if (IsChild)
      _exit(0);
    wait(0);
  }
  long Error = Total / 8 + Total / 4096;
  printf("site:=%ld", Total);
  REPEAT(NumTargets) {
    long True = Tallies[Round];
    printf(" site:%s=%ld..%ld", Names[Round], True > Error ? True - Error : 0, True);
  }
}
