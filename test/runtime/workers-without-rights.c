// A server's workers cannot open the profile, as after setuid. Here they may open no file at all.
// RUN: %{scratch} && %{instrument} %s
// DEFINE: %{play} = for when in before after; do for ending in exit kill; do rm -rf profiles && \
// DEFINE:   ./a.out $when $ending && %{stored} profiles dispatch=3000 || exit 1; done; done
// RUN: %{play}
// A server that dumps and resets from time to time keeps its place in the file.
// RUN: rm -rf profiles && ./a.out dumping 2>&1 | count 0 && %{stored} profiles dispatch=3000
// RUN: export LLVM_PROFILE_FILE=profiles/%%p.profraw && %{play}
#include "Inputs/interface.h"
#include "work.h"
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static void giveUpRights(void) { assert(setrlimit(RLIMIT_NOFILE, &(struct rlimit){0, 0}) == 0); }

int main(int Argc, char **Argv) {
  if (!strcmp(Argv[1], "dumping")) {
    giveUpRights();
    REPEAT(3) {
      work(1000);
      assert(__llvm_profile_dump() == 0);
      __llvm_profile_reset_counters();
    }
    return 0;
  }
  if (!strcmp(Argv[1], "before"))
    giveUpRights();
  REPEAT(3) {
    if (fork() == 0) {
      giveUpRights();
      work(1000);
      if (!strcmp(Argv[2], "kill"))
        raise(SIGKILL);
      exit(0);
    }
    wait(0);
  }
}
