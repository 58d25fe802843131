// A thread counts on while the profile is moved, deleted or cannot be opened, as after setuid.
// RUN: %{scratch} && export LLVM_PROFILE_FILE=profile
// DEFINE: %{run} =
// DEFINE: %{start} = rm -f profile old new && %{run} ./a.out
// DEFINE: %{play} = for try in 1 2 3; do \
// DEFINE:   %{start} move > facts && %{stored} profile $(cat facts) && \
// DEFINE:   %{start} delete > facts && %{stored} profile $(cat facts) && \
// DEFINE:   %{start} rename > facts && %{stored} new $(cat facts) && %{stored} profile spin=0..$(cut -d. -f3 facts) && \
// DEFINE:   %{start} dump > facts && %{merged} profile $(cat facts) && \
// DEFINE:   %{start} write > facts && %{stored} profile $(cat facts) && \
// DEFINE:   %{start} reset > facts && %{merged} profile $(cat facts) || exit 1; done
// RUN: %{instrument} %s && %{play}
// RUN: %{instrument} %s -fPIC && %{play}
// RUN: %{instrument} %s %{atomic} && %{play}
// REDEFINE: %{run} = %{run-s390x}
// RUN: %{instrument} %s %{s390x} && %{play}
#include "Inputs/interface.h"
#include "case.h"
#include <pthread.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

LEAF(spin)
static _Atomic long Calls;
static _Atomic int IsOver, IsToPause, IsPaused;

// Called through a pointer, so that each call looks for the thread's shard.
static void (*volatile Spin)(void) = spin;

static void *count(void *Unused) {
  while (!IsOver) {
    Spin();
    ++Calls;
    while ((IsPaused = IsToPause)) {
    }
  }
  return 0;
}

static void *countAndWrite(void *Unused) {
  Spin();
  ++Calls;
  assert(__llvm_profile_write_file() == 0);
  return 0;
}

static void waitForCalls(long More) {
  for (long Goal = Calls + More; Calls < Goal;) {
  }
}

static void pauseCounter(void) {
  for (IsToPause = 1; !IsPaused;) {
  }
}

static void allowFiles(rlim_t Count) {
  struct rlimit Limit;
  getrlimit(RLIMIT_NOFILE, &Limit);
  Limit.rlim_cur = Count;
  assert(setrlimit(RLIMIT_NOFILE, &Limit) == 0);
}

int main(int Argc, char **Argv) {
  pthread_t Counter;
  // The thread finds just one free descriptor.
  int Free = dup(STDOUT_FILENO);
  close(Free);
  allowFiles(Free + 1);
  pthread_create(&Counter, 0, count, 0);
  waitForCalls(1000000);
  allowFiles(Free + 2); // Taking counts from under it needs two.
  long MayDrop = 0, MustDrop = 0;
  if (!strcmp(Argv[1], "reset")) {
    // Without the file the reset is made in place, where an update that is under way would survive.
    allowFiles(0);
    pauseCounter();
    MayDrop = MustDrop = Calls;
    __llvm_profile_reset_counters();
    IsToPause = 0;
  } else if (!strcmp(Argv[1], "dump")) {
    long Before = Calls;
    assert(__llvm_profile_dump() == 0);
    allowFiles(0);
    long Dumped = Calls + 1;
    waitForCalls(10000);
    MustDrop = Calls - Dumped;
    __llvm_profile_reset_counters();
    MayDrop = Calls + 1 - Before;
  } else if (!strcmp(Argv[1], "write")) {
    // A new thread has no shard in the file, and the others are in use. As a last resort the
    // write adds to one of those, which would race with its thread.
    allowFiles(0);
    pauseCounter();
    pthread_t Writer;
    pthread_create(&Writer, 0, countAndWrite, 0);
    pthread_join(Writer, 0);
    IsToPause = 0;
  } else if (!strcmp(Argv[1], "rename")) {
    allowFiles(0);
    __llvm_profile_set_filename("new");
    allowFiles(64);
    __llvm_profile_write_file();
  } else {
    assert((strcmp(Argv[1], "move") ? unlink("profile") : rename("profile", "old")) == 0);
    __llvm_profile_write_file();
  }
  waitForCalls(10000);
  IsOver = 1;
  pthread_join(Counter, 0);
  dprintf(STDOUT_FILENO, "spin=%ld..%ld", Calls - MayDrop - (MayDrop != 0), Calls - MustDrop);
  // With atomic counters, the call that was under way at a reset may count in memory.
  if (MustDrop)
    _exit(0);
}
