// Separate runs of one program meet in one file.
#include "scene.h"

ROLE(racer) {
  moveToProcessor(getpid());
  await("go");
  work(10000000);
}

static void raceFourRuns(char *Setting) {
  pid_t Runs[4];
  REPEAT(4) { Runs[Round] = start("racer", Setting); }
  announce("go");
  REPEAT(4) { reap(Runs[Round], 0); }
}

// COUNTS: profiles rounds=40000000
CASE(racing) { raceFourRuns(0); }

// The runs also race to make the file.
// COUNTS: shared rounds=40000000
CASE(racingToCreate) { raceFourRuns("LLVM_PROFILE_FILE=shared/%m.profraw"); }

// Had the other run counted in this one's shard, the reset would drop its counts.
// COUNTS: profiles rounds=1100
CASE(resetAfterAnotherRun) {
  work(10000);
  reap(start("work1000", 0), 0);
  __llvm_profile_reset_counters();
  work(100);
}

// COUNTS: shared rounds=50000
CASE(manyRunsInTurn) {
  char *Name = "LLVM_PROFILE_FILE=shared/%m.profraw";
  REPEAT(2) { reap(start("work1000", Name), 0); }
  long Bytes = bytesIn("shared");
  REPEAT(48) { reap(start("work1000", Name), 0); }
  assert(bytesIn("shared") == Bytes);
}

ROLE(holder) {
  work(10000);
  announce("holding");
  await("go");
  work(100);
}

static void holdWithoutDescriptors(void) {
  REPEAT(1024) { close(Round); }
  holder();
  announce("done");
}

/// Leaves an orphan behind, which stays in the process group so that the runner can end it.
ROLE(daemonise) { inChild(holdWithoutDescriptors); }

static void startDaemon(char *Setting) {
  reap(start("daemonise", Setting), 0);
  await("holding");
}

ROLE(resetLate) {
  work(500000);
  announce("go");
  await("done");
  __llvm_profile_reset_counters();
  work(1000);
}

// The daemon counts on while the other run is alive, and that run's reset takes none of it.
// COUNTS: shared rounds=11100
CASE(daemonCountsOn) {
  char *Name = "LLVM_PROFILE_FILE=shared/%m.profraw";
  startDaemon(Name);
  // The idler takes the shard that the daemon's parent left, so that the daemon's comes next.
  pid_t Idle = start("idler", Name);
  await("idle");
  reap(start("resetLate", Name), 0);
  reap(Idle, 0);
}

ROLE(idler) {
  announce("idle");
  await("done");
}

static char FixedName[] = "LLVM_PROFILE_FILE=fixed.profraw";

// COUNTS: fixed.profraw rounds=1000
CASE(afresh) {
  reap(start("work10000", FixedName), 0);
  reap(start("work1000", FixedName), 0);
}

// COUNTS: fixed.profraw rounds=1000
CASE(afreshAfterKill) {
  pid_t Holder = start("holder", FixedName);
  await("holding");
  kill(Holder, SIGKILL);
  reap(Holder, -SIGKILL);
  reap(start("work1000", FixedName), 0);
}

// COUNTS: fixed.profraw rounds=11100
CASE(heldByRun) {
  pid_t Holder = start("holder", FixedName);
  await("holding");
  reap(start("work1000", FixedName), 0);
  announce("go");
  reap(Holder, 0);
}

// COUNTS: fixed.profraw rounds=11100
CASE(heldByDaemon) {
  startDaemon(FixedName);
  reap(start("work1000", FixedName), 0);
  announce("go");
}
