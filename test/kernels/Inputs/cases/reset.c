#include "scene.h"

// COUNTS: profiles rounds=100
CASE(alone) {
  work(1000);
  __llvm_profile_reset_counters();
  work(100);
}

static void resetUnderCrew(void) {
  work(10000);
  startCrew();
  inCrew(work10000);
  __llvm_profile_reset_counters();
  inCrew(work1000);
  work(100);
}

// COUNTS: profiles rounds=4100
CASE(waitingThreads) {
  resetUnderCrew();
  endCrew();
}

// COUNTS: profiles rounds=4100
CASE(waitingThreadsAtExit) { resetUnderCrew(); }

// STATUS: -9
// MERGED: profiles rounds=4100
CASE(waitingThreadsKilled) {
  resetUnderCrew();
  killSelf();
}

// The threads count on in the shards of an earlier run, whose counts must stay.
// COUNTS: profiles rounds=8200
CASE(afterEarlierRun) {
  reap(start("waitingThreads", 0), 0);
  waitingThreads();
}

LEAF(spun)
static _Atomic long NumSpins;
static _Atomic int Stop;

static void *spin(void *Unused) {
  while (!Stop) {
    spun();
    ++NumSpins;
  }
  return 0;
}

static void awaitSpins(long Count) {
  while (NumSpins < Count)
    usleep(1000);
}

// The reset takes effect at some instant during the call, give or take the call under way.
// COUNTS: profiles rounds=100 spun={least}..{most}
CASE(spinningThread) {
  pthread_t Spinner;
  assert(pthread_create(&Spinner, 0, spin, 0) == 0);
  work(1000);
  awaitSpins(10000);
  long Before = NumSpins;
  __llvm_profile_reset_counters();
  long After = NumSpins;
  work(100);
  awaitSpins(After + 10000);
  Stop = 1;
  pthread_join(Spinner, 0);
  tell("least", NumSpins - After - 1);
  tell("most", NumSpins - Before + 1);
}

// What comes between the two calls is not recorded.
// COUNTS: profiles rounds=1100
CASE(afterDump) {
  work(1000);
  assert(__llvm_profile_dump() == 0);
  work(10000);
  __llvm_profile_reset_counters();
  work(100);
}

// COUNTS: profiles rounds=4400
CASE(afterDumpWithThreads) {
  startCrew();
  inCrew(work1000);
  assert(__llvm_profile_dump() == 0);
  inCrew(work10000);
  __llvm_profile_reset_counters();
  inCrew(work100);
  endCrew();
}

// A child that shared its parent's shard would drop the parent's counts.
// COUNTS: profiles rounds=10100
CASE(inForkedChild) {
  work(10000);
  reap(inChild(alone), 0);
}
