// A program calls 1000 functions of a library, from one site and from 250 others. That is more than a
// shard has room to name. The first keep their names, and every site's total is true.
// RUN: %{scratch}
// RUN: %{instrument} -fPIC -shared -DLIBRARY %s -o library.so
// RUN: %{instrument} %s ./library.so -o thread
// RUN: %{instrument} %s ./library.so -o atomic %{atomic}
// DEFINE: %{named} = crowded:=6000 mixed:=900 mixed:f000=300 mixed:own=300 spread:=750 \
// DEFINE:   $(seq -f spread:f%%03g=3 0 4 150)
// RUN: clang -shared -fPIC %S/Inputs/file_system.c -o file_system.so

// Runs reuse the names, and a kill loses nothing.
// RUN: for mode in thread atomic; do rm -rf profiles && ./$mode plain && \
// RUN:   not --crash ./$mode killed && ./$mode plain && %{stored} profiles %{named} || exit 1; done

// RUN: for mode in thread atomic; do for scene in threads forks resets; do rm -r profiles && \
// RUN:   ./$mode $scene && %{merged} profiles %{named} || exit 1; done; done
// RUN: rm -r profiles && ./thread renames && %{stored} renamed %{named}

// The counts come from covered shards, and from memory.
// RUN: export XPGO_DISK_BUDGET_MB=0
// RUN: rm -r profiles && ./thread threads && %{stored} profiles %{named}
// RUN: rm -r profiles && ./thread resets && %{merged} profiles %{named}
// RUN: rm -r profiles && for run in 1 2 3; do \
// RUN:   env LD_PRELOAD=./file_system.so FAULT=no-mappings ./thread plain || exit 1; done
// RUN: %{stored} profiles %{named}
#include "case.h"

typedef void Function(void);
extern Function *const Table[1000];

// clang-format off
#define TEN(X, N) X(N##0) X(N##1) X(N##2) X(N##3) X(N##4) X(N##5) X(N##6) X(N##7) X(N##8) X(N##9)
#define HUNDRED(X, N) TEN(X, N##0) TEN(X, N##1) TEN(X, N##2) TEN(X, N##3) TEN(X, N##4) \
  TEN(X, N##5) TEN(X, N##6) TEN(X, N##7) TEN(X, N##8) TEN(X, N##9)
#define THOUSAND(X, N) HUNDRED(X, N##0) HUNDRED(X, N##1) HUNDRED(X, N##2) HUNDRED(X, N##3) \
  HUNDRED(X, N##4) HUNDRED(X, N##5) HUNDRED(X, N##6) HUNDRED(X, N##7) HUNDRED(X, N##8) HUNDRED(X, N##9)
// clang-format on

#ifdef LIBRARY
#define ENTRY(Name) Name,
THOUSAND(LEAF, f)
Function *const Table[] = {THOUSAND(ENTRY, f)};
#else
#include "Inputs/interface.h"
#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

LEAF(own)
KEEP void crowded(Function *Target) { Target(); }
KEEP void mixed(Function *Target) { Target(); }

#define CALL_EVERY_FOURTH(N)                                                                       \
  if (N % 4 == 0)                                                                                  \
    Table[N - 1000]();
KEEP void spread(void) { THOUSAND(CALL_EVERY_FOURTH, 1) }

static void *work(void *Unused) {
  REPEAT(1000) { crowded(Table[Round]); }
  REPEAT(1000) { crowded(Table[999]); }
  spread();
  REPEAT(100) {
    mixed(own);
    mixed(Table[0]);
    mixed(Table[998]);
  }
  return 0;
}

static pthread_barrier_t Together;

static void *serve(void *Unused) {
  for (;;) {
    pthread_barrier_wait(&Together);
    work(0);
    pthread_barrier_wait(&Together);
  }
}

static void workInThreeThreads(void) {
  pthread_barrier_wait(&Together);
  work(0);
  pthread_barrier_wait(&Together);
}

int main(int Argc, char **Argv) {
  const char *Scene = Argv[1];
  if (!strcmp(Scene, "plain") || !strcmp(Scene, "killed")) {
    work(0);
    return *Scene == 'k' && raise(SIGKILL);
  }
  if (!strcmp(Scene, "forks")) {
    work(0);
    if (fork() != 0)
      wait(0);
    work(0);
    _exit(0);
  }

  pthread_barrier_init(&Together, 0, 3);
  pthread_t Server;
  REPEAT(2) { pthread_create(&Server, 0, serve, 0); }
  workInThreeThreads();
  if (!strcmp(Scene, "resets")) {
    __llvm_profile_reset_counters();
    workInThreeThreads();
    _exit(0);
  }
  if (!strcmp(Scene, "renames")) {
    __llvm_profile_set_filename("renamed");
    _exit(0);
  }
}
#endif
