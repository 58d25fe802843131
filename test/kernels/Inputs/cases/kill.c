#include "scene.h"

static void exitAtOnce(void) { _exit(0); }

static void workInThreads(void) {
  work(100);
  inThreads(2, work10000);
  startCrew();
  inCrew(work1000);
}

// STATUS: -9
// COUNTS: profiles rounds=24100
CASE(threadsKilled) {
  workInThreads();
  killSelf();
}

// COUNTS: profiles rounds=24100
CASE(threadsExit) {
  workInThreads();
  exitAtOnce();
}

// ENV: XPGO_DISK_BUDGET_MB=0
// STATUS: -9
// MERGED: profiles rounds=24100
CASE(threadsKilledPastBudget) { threadsKilled(); }

// ENV: XPGO_DISK_BUDGET_MB=0
// MERGED: profiles rounds=24100
CASE(threadsExitPastBudget) { threadsExit(); }

static void (*Ending)(void);
static int Worked[2];

static void workAndEnd(void) {
  work(1000);
  assert(write(Worked[1], "", 1) == 1);
  close(Worked[1]);
  await("end");
  Ending();
}

/// Three children are alive at once, and then all end in one way.
static void workInChildren(void (*End)(void), int Status) {
  work(100);
  Ending = End;
  assert(pipe(Worked) == 0);
  pid_t Children[3];
  REPEAT(3) { Children[Round] = inChild(workAndEnd); }
  close(Worked[1]);
  for (char Byte; read(Worked[0], &Byte, 1) == 1;) {
  }
  announce("end");
  REPEAT(3) { reap(Children[Round], Status); }
  work(20);
}

// STATUS: -9
// COUNTS: profiles rounds=3120
CASE(childrenKilled) {
  workInChildren(killSelf, -SIGKILL);
  killSelf();
}

// COUNTS: profiles rounds=3120
CASE(childrenExit) {
  workInChildren(exitAtOnce, 0);
  exitAtOnce();
}

// ENV: XPGO_DISK_BUDGET_MB=0
// STATUS: -9
// MERGED: profiles rounds=3120
CASE(childrenKilledPastBudget) { childrenKilled(); }

// ENV: XPGO_DISK_BUDGET_MB=0
// MERGED: profiles rounds=3120
CASE(childrenExitPastBudget) { childrenExit(); }

// The parent's normal exit lets llvm-profdata see what the children left.
// ENV: XPGO_DISK_BUDGET_MB=0
// COUNTS: profiles rounds=3120
CASE(parentSurvivesPastBudget) { workInChildren(killSelf, -SIGKILL); }

// A child has a file of its own only once it exits normally.
// ENV: LLVM_PROFILE_FILE=profiles/%p.profraw
// COUNTS: profiles/{parent}.profraw rounds=3120
// COUNTS: profiles rounds=3120
CASE(childrenInParentsFile) {
  workInChildren(killSelf, -SIGKILL);
  tell("parent", getpid());
}
